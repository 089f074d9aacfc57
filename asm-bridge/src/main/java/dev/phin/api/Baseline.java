package dev.phin.api;

import dev.phin.archive.ArchiveException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** The methods over the limit that a project has come to accept. The file is a JSON report of a check, or a part of one. */
final class Baseline {
    /** People say why they accept a method, and delete the last of a list. */
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private Baseline() {}

    /** The {@linkplain Report.Method#signature signatures} that it accepts. */
    static Set<String> read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file);
                JsonParser json = LENIENT.createParser(ObjectReadContext.empty(), in)) {
            boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
            while (isObject && json.nextToken() == JsonToken.PROPERTY_NAME) {
                if (json.nextToken() == JsonToken.START_ARRAY
                        && json.currentName().equals("findings")) {
                    return findings(json, file);
                }
                json.skipChildren();
            }
            throw new ArchiveException(file, "not a baseline or a report of a check: it has no findings");
        } catch (JacksonException e) {
            throw new ArchiveException(file, "not a baseline or a report of a check: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw ArchiveException.cannot("read", file, e);
        }
    }

    private static Set<String> findings(JsonParser json, Path file) throws IOException {
        Set<String> signatures = new TreeSet<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            Map<String, String> fields = new HashMap<>();
            for (boolean isObject = json.isExpectedStartObjectToken();
                    isObject && json.nextToken() == JsonToken.PROPERTY_NAME; ) {
                if (json.nextToken() == JsonToken.VALUE_STRING) {
                    fields.put(json.currentName(), json.getString());
                }
                json.skipChildren();
            }
            if (!fields.keySet().containsAll(List.of("class", "name", "descriptor"))) {
                throw new ArchiveException(file, "a finding lacks its class, name or descriptor");
            }
            if (!"near".equals(fields.get("status"))) {
                signatures.add(fields.get("class") + '.' + fields.get("name") + fields.get("descriptor"));
            }
        }
        return signatures;
    }

    /** It holds no sizes or paths, so it changes only when the methods do. */
    static void write(Path file, List<Report.Method> methods) throws IOException {
        Map<String, Report.Method> sorted = new TreeMap<>();
        methods.forEach(method -> sorted.put(method.signature(), method));
        try {
            Files.writeString(file, JsonReport.ofBaseline(sorted.values()), StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw ArchiveException.cannot("write", file, e);
        }
    }
}
