package dev.phin.shrink.rules;

import dev.phin.archive.ArchiveException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Turns GraalVM's reachability metadata, in its old files or its new one, into keep rules. */
final class NativeImage {
    private static final Pattern ALL =
            Pattern.compile("(?:all|queryAll)(Public|Declared)(Constructors|Methods|Fields)");
    private static final Modifiers PUBLIC = new Modifiers(Opcodes.ACC_PUBLIC, 0, List.of());

    private NativeImage() {}

    static void read(String location, String json, Rules rules) throws ArchiveException {
        JsonFactory factory = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), json)) {
            visit(parser.nextToken() == null ? List.of() : tree(parser), location, rules);
        } catch (JacksonException e) {
            throw new ArchiveException(location, "is no JSON: " + e.getOriginalMessage());
        }
    }

    private static Object tree(JsonParser parser) {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(tree(parser));
            }
            return items;
        }
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> properties = new LinkedHashMap<>();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                properties.put(name, tree(parser));
            }
            return properties;
        }
        return parser.getString();
    }

    private static void visit(Object node, String location, Rules rules) {
        switch (node) {
            case List<?> items -> items.forEach(item -> visit(item, location, rules));
            case String name -> add(name, Map.of(), location, rules);
            case Map<?, ?> entry
            when (entry.containsKey("type") ? entry.get("type") : entry.get("name")) instanceof String name ->
                add(name, entry, location, rules);
            case Map<?, ?> entry ->
                Stream.of("reflection", "jni", "serialization", "types", "type", "proxy", "proxies", "interfaces")
                        .map(entry::get)
                        .filter(Objects::nonNull)
                        .forEach(part -> visit(part, location, rules));
            default -> {}
        }
    }

    private static void add(String name, Map<?, ?> entry, String location, Rules rules) {
        List<MemberSpec> members = new ArrayList<>();
        entry.forEach((key, value) -> {
            Matcher all = ALL.matcher(key.toString());
            if (all.matches() && value.equals("true")) {
                Modifiers modifiers = all.group(1).equals("Public") ? PUBLIC : Modifiers.NONE;
                members.add(
                        all.group(2).equals("Constructors")
                                ? named(modifiers, MemberSpec.Kind.METHOD, "<init>")
                                : MemberSpec.all(modifiers, kindOf(all.group(2))));
            } else if (key.toString().matches("fields|methods|queriedMethods") && value instanceof List<?> listed) {
                for (Object member : listed) {
                    if (member instanceof Map<?, ?> named) {
                        members.add(named(Modifiers.NONE, kindOf(key.toString()), String.valueOf(named.get("name"))));
                    }
                }
            }
        });
        Object trigger = entry.get("condition") instanceof Map<?, ?> condition
                ? condition.values().stream().findFirst().orElse(null)
                : null;
        rules.keeps()
                .add(new KeepRule(
                        location,
                        KeepRule.Kind.CLASS_AND_MEMBERS,
                        KeepRule.Effect.FULL,
                        spec(name, members),
                        trigger == null ? null : spec(trigger.toString(), List.of())));
    }

    private static MemberSpec.Kind kindOf(String word) {
        return word.equalsIgnoreCase("fields") ? MemberSpec.Kind.FIELD : MemberSpec.Kind.METHOD;
    }

    private static MemberSpec named(Modifiers modifiers, MemberSpec.Kind kind, String name) {
        return new MemberSpec(modifiers, kind, Wildcards.ANY, new Wildcards(List.of(name)), null);
    }

    private static ClassSpec spec(String name, List<MemberSpec> members) {
        return new ClassSpec(
                Modifiers.NONE,
                new Wildcards(List.of(name.replaceAll("^\\[+L|;$|\\[]", ""))),
                Modifiers.NONE,
                null,
                members);
    }
}
