package dev.phin.api;

import dev.phin.engine.ClassResult.Tally;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;

/** Reports as JSON. It is pure ASCII, so that any name survives, even one that is not valid Unicode. */
public final class JsonReport {
    /** Changes when a field is removed or changes its meaning, but not when one is added. */
    public static final int FORMAT_VERSION = 1;

    private final StringWriter text = new StringWriter();
    private final JsonGenerator json;

    private JsonReport(String command) {
        ObjectWriteContext indented = new ObjectWriteContext.Base() {
            @Override
            public PrettyPrinter getPrettyPrinter() {
                DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
                return new DefaultPrettyPrinter().withObjectIndenter(indenter).withArrayIndenter(indenter);
            }
        };
        json = JsonFactory.builder()
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .build()
                .createGenerator(indented, text);
        json.writeStartObject();
        json.writeNumberProperty("formatVersion", FORMAT_VERSION);
        json.writeStringProperty("command", command);
    }

    public static String of(Report report) throws IOException {
        return new JsonReport("optimize").write(report);
    }

    /** The report of optimizing, with one more part. */
    public static String of(ShrinkReport report) throws IOException {
        JsonReport writer = new JsonReport("shrink");
        writer.shrinking(report);
        return writer.write(report.optimization());
    }

    private void shrinking(ShrinkReport report) {
        json.writeObjectPropertyStart("shrinking");
        strings("ownCode", report.ownCode());
        if (report.mapping() != null) {
            json.writeStringProperty("mapping", report.mapping().toString());
        }
        parts("dependencies", report.dependencies());
        parts("packages", report.packages());
        json.writeArrayPropertyStart("reasons");
        for (ShrinkReport.Cause cause : report.causes()) {
            json.writeStartObject()
                    .writeStringProperty("reason", cause.reason())
                    .writeNumberProperty("code", cause.code())
                    .writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayPropertyStart("why");
        for (ShrinkReport.Chain chain : report.chains()) {
            json.writeStartObject().writeStringProperty("item", chain.item());
            strings("steps", chain.steps());
            json.writeEndObject();
        }
        json.writeEndArray();
        strings("lookups", report.openSites());
        strings("unappliedRules", report.unappliedRules());
        json.writeEndObject();
    }

    private void parts(String field, List<ShrinkReport.Part> parts) {
        json.writeArrayPropertyStart(field);
        for (ShrinkReport.Part part : parts) {
            json.writeStartObject().writeStringProperty("name", part.name());
            json.writeNumberProperty("classes", part.classes()).writeNumberProperty("classesKept", part.classesKept());
            json.writeNumberProperty("methods", part.methods()).writeNumberProperty("methodsKept", part.methodsKept());
            json.writeNumberProperty("code", part.code())
                    .writeNumberProperty("codeKept", part.codeKept())
                    .writeEndObject();
        }
        json.writeEndArray();
    }

    private void strings(String field, List<String> strings) {
        json.writeArrayPropertyStart(field);
        strings.forEach(json::writeString);
        json.writeEndArray();
    }

    public static String of(CheckReport report) throws IOException {
        return new JsonReport("check").write(report);
    }

    /** Of the report of a check, just the names of its findings. */
    static String ofBaseline(Collection<Report.Method> methods) {
        JsonReport writer = new JsonReport("check");
        JsonGenerator json = writer.json.writeArrayPropertyStart("findings");
        for (Report.Method method : methods) {
            json.writeStartObject().writeStringProperty("class", method.owner());
            json.writeStringProperty("name", method.result().name());
            json.writeStringProperty("descriptor", method.result().descriptor()).writeEndObject();
        }
        json.writeEndArray().writeEndObject().close();
        return writer.text + "\n";
    }

    private String write(Report report) {
        json.writeStringProperty("preset", spell(report.preset()));
        json.writeNumberProperty("splitLimit", report.splitLimit());
        json.writeBooleanProperty("dryRun", report.dryRun());
        json.writeArrayPropertyStart("files");
        for (Report.File file : report.files()) {
            json.writeStartObject();
            json.writeStringProperty("input", file.input().toString());
            json.writeStringProperty("output", file.output().toString());
            json.writeNumberProperty("sizeBefore", file.sizeBefore());
            json.writeNumberProperty("sizeAfter", file.sizeAfter());
            json.writeEndObject();
        }
        json.writeEndArray();
        totals("totals", report.totals());
        json.writeObjectPropertyStart("outcomes");
        for (Outcome outcome : Outcome.values()) {
            json.writeNumberProperty(spell(outcome), report.count(outcome));
        }
        json.writeEndObject();
        json.writeObjectPropertyStart("passes");
        for (Map.Entry<String, Tally> pass : report.passes().entrySet()) {
            json.writeObjectPropertyStart(pass.getKey());
            json.writeNumberProperty("changes", pass.getValue().changes());
            json.writeNumberProperty("bytesSaved", pass.getValue().bytesSaved());
            json.writeEndObject();
        }
        json.writeEndObject();
        json.writeObjectPropertyStart("packages");
        for (Map.Entry<String, Report.Totals> each : report.packages().entrySet()) {
            totals(each.getKey(), each.getValue());
        }
        json.writeEndObject();
        methods("methods", report.methods());
        methods("largest", report.largest());
        copied("skipped", report.skipped());
        return finish(report.problems(), report.warnings());
    }

    private String write(CheckReport report) {
        strings("inputs", report.inputs().stream().map(Path::toString).toList());
        json.writeNumberProperty("limit", report.limit());
        json.writeNumberProperty("classes", report.classes());
        json.writeNumberProperty("failures", report.failures());
        if (report.samples() > 0) {
            json.writeNumberProperty("samples", report.samples());
        }
        json.writeArrayPropertyStart("findings");
        for (CheckReport.Finding finding : report.findings()) {
            json.writeStartObject();
            json.writeStringProperty("status", spell(finding.status()));
            json.writeBooleanProperty("fixable", finding.fixable());
            if (report.samples() > 0) {
                json.writeNumberProperty("samples", report.samples(finding));
            }
            fields(finding.method());
            json.writeEndObject();
        }
        json.writeEndArray();
        return finish(report.problems(), report.warnings());
    }

    private void totals(String field, Report.Totals totals) {
        json.writeObjectPropertyStart(field);
        json.writeNumberProperty("classes", totals.classes());
        json.writeNumberProperty("methods", totals.methods());
        json.writeNumberProperty("classBytesBefore", totals.classBytesBefore());
        json.writeNumberProperty("classBytesAfter", totals.classBytesAfter());
        json.writeNumberProperty("codeBefore", totals.codeBefore());
        json.writeNumberProperty("codeAfter", totals.codeAfter());
        json.writeEndObject();
    }

    private void methods(String field, List<Report.Method> methods) {
        json.writeArrayPropertyStart(field);
        for (Report.Method method : methods) {
            json.writeStartObject();
            fields(method);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void fields(Report.Method method) {
        MethodResult result = method.result();
        json.writeStringProperty("location", method.location());
        json.writeStringProperty("class", method.owner());
        json.writeStringProperty("name", result.name());
        json.writeStringProperty("descriptor", result.descriptor());
        json.writeNumberProperty("sizeBefore", result.sizeBefore());
        json.writeNumberProperty("sizeAfter", result.sizeAfter());
        json.writeBooleanProperty("loops", result.loops());
        json.writeStringProperty("outcome", spell(result.outcome()));
        json.writeStringProperty("detail", result.detail());
        json.writeArrayPropertyStart("helpers");
        for (MethodResult.Helper helper : result.helpers()) {
            json.writeStartObject();
            json.writeStringProperty("name", helper.name());
            json.writeStringProperty("descriptor", helper.descriptor());
            json.writeNumberProperty("size", helper.size());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void copied(String field, List<Report.Copied> all) {
        json.writeArrayPropertyStart(field);
        for (Report.Copied copied : all) {
            json.writeStartObject();
            json.writeStringProperty("location", copied.location());
            json.writeStringProperty("reason", copied.reason());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private String finish(List<Report.Copied> problems, List<String> warnings) {
        copied("problems", problems);
        strings("warnings", warnings);
        json.writeEndObject();
        json.close();
        return text + "\n";
    }

    private static String spell(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
