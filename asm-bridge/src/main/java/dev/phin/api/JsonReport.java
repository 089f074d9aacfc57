package dev.phin.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import dev.phin.engine.ClassResult.Tally;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reports as JSON. It is pure ASCII, so that any name survives, even one that is not valid Unicode. */
public final class JsonReport {
    /** Changes when a field is removed or changes its meaning, but not when one is added. */
    public static final int FORMAT_VERSION = 1;

    private final StringWriter text = new StringWriter();
    private final JsonGenerator json;

    private JsonReport(String command) throws IOException {
        json = JsonFactory.builder()
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .build()
                .createGenerator(text);
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        json.setPrettyPrinter(
                new DefaultPrettyPrinter().withObjectIndenter(indenter).withArrayIndenter(indenter));
        json.writeStartObject();
        json.writeNumberField("formatVersion", FORMAT_VERSION);
        json.writeStringField("command", command);
    }

    public static String of(Report report) throws IOException {
        return new JsonReport("optimize").write(report);
    }

    public static String of(CheckReport report) throws IOException {
        return new JsonReport("check").write(report);
    }

    private String write(Report report) throws IOException {
        json.writeStringField("preset", spell(report.preset()));
        json.writeNumberField("splitLimit", report.splitLimit());
        json.writeBooleanField("dryRun", report.dryRun());
        json.writeArrayFieldStart("files");
        for (Report.File file : report.files()) {
            json.writeStartObject();
            json.writeStringField("input", file.input().toString());
            json.writeStringField("output", file.output().toString());
            json.writeNumberField("sizeBefore", file.sizeBefore());
            json.writeNumberField("sizeAfter", file.sizeAfter());
            json.writeEndObject();
        }
        json.writeEndArray();
        totals("totals", report.totals());
        json.writeObjectFieldStart("outcomes");
        for (Outcome outcome : Outcome.values()) {
            json.writeNumberField(spell(outcome), report.count(outcome));
        }
        json.writeEndObject();
        json.writeObjectFieldStart("passes");
        for (Map.Entry<String, Tally> pass : report.passes().entrySet()) {
            json.writeObjectFieldStart(pass.getKey());
            json.writeNumberField("changes", pass.getValue().changes());
            json.writeNumberField("bytesSaved", pass.getValue().bytesSaved());
            json.writeEndObject();
        }
        json.writeEndObject();
        json.writeObjectFieldStart("packages");
        for (Map.Entry<String, Report.Totals> each : report.packages().entrySet()) {
            totals(each.getKey(), each.getValue());
        }
        json.writeEndObject();
        methods("methods", report.methods());
        methods("largest", report.largest());
        copied("skipped", report.skipped());
        return finish(report.problems(), report.warnings());
    }

    private String write(CheckReport report) throws IOException {
        json.writeNumberField("limit", report.limit());
        json.writeNumberField("classes", report.classes());
        json.writeNumberField("failures", report.failures());
        json.writeArrayFieldStart("findings");
        for (CheckReport.Finding finding : report.findings()) {
            json.writeStartObject();
            json.writeStringField("status", spell(finding.status()));
            json.writeBooleanField("fixable", finding.fixable());
            fields(finding.method());
            json.writeEndObject();
        }
        json.writeEndArray();
        return finish(report.problems(), report.warnings());
    }

    private void totals(String field, Report.Totals totals) throws IOException {
        json.writeObjectFieldStart(field);
        json.writeNumberField("classes", totals.classes());
        json.writeNumberField("methods", totals.methods());
        json.writeNumberField("classBytesBefore", totals.classBytesBefore());
        json.writeNumberField("classBytesAfter", totals.classBytesAfter());
        json.writeNumberField("codeBefore", totals.codeBefore());
        json.writeNumberField("codeAfter", totals.codeAfter());
        json.writeEndObject();
    }

    private void methods(String field, List<Report.Method> methods) throws IOException {
        json.writeArrayFieldStart(field);
        for (Report.Method method : methods) {
            json.writeStartObject();
            fields(method);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void fields(Report.Method method) throws IOException {
        MethodResult result = method.result();
        json.writeStringField("location", method.location());
        json.writeStringField("class", method.owner());
        json.writeStringField("name", result.name());
        json.writeStringField("descriptor", result.descriptor());
        json.writeNumberField("sizeBefore", result.sizeBefore());
        json.writeNumberField("sizeAfter", result.sizeAfter());
        json.writeBooleanField("loops", result.loops());
        json.writeStringField("outcome", spell(result.outcome()));
        json.writeStringField("detail", result.detail());
        json.writeArrayFieldStart("helpers");
        for (MethodResult.Helper helper : result.helpers()) {
            json.writeStartObject();
            json.writeStringField("name", helper.name());
            json.writeStringField("descriptor", helper.descriptor());
            json.writeNumberField("size", helper.size());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void copied(String field, List<Report.Copied> all) throws IOException {
        json.writeArrayFieldStart(field);
        for (Report.Copied copied : all) {
            json.writeStartObject();
            json.writeStringField("location", copied.location());
            json.writeStringField("reason", copied.reason());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private String finish(List<Report.Copied> problems, List<String> warnings) throws IOException {
        copied("problems", problems);
        json.writeArrayFieldStart("warnings");
        for (String warning : warnings) {
            json.writeString(warning);
        }
        json.writeEndArray();
        json.writeEndObject();
        json.close();
        return text + "\n";
    }

    private static String spell(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
