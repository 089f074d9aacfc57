package dev.phin.shrink.rules;

import dev.phin.archive.ArchiveException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Reads ProGuard's syntax. */
final class RuleParser implements Opcodes {
    private static final Pattern TOKEN =
            Pattern.compile("#[^\\r\\n]*|\"[^\"\\r\\n]*\"|'[^'\\r\\n]*'|[{}();,!@=]|[^\\s\\u00a0{}();,!@=#\"']+");
    private static final Pattern KEEP = Pattern.compile("-keep(class|classeswith)?(?:(names|membernames)|members)?");

    private static final Map<String, Integer> FLAGS = Map.ofEntries(
            Map.entry("public", ACC_PUBLIC),
            Map.entry("private", ACC_PRIVATE),
            Map.entry("protected", ACC_PROTECTED),
            Map.entry("static", ACC_STATIC),
            Map.entry("final", ACC_FINAL),
            Map.entry("synchronized", ACC_SYNCHRONIZED),
            Map.entry("volatile", ACC_VOLATILE),
            Map.entry("bridge", ACC_BRIDGE),
            Map.entry("transient", ACC_TRANSIENT),
            Map.entry("varargs", ACC_VARARGS),
            Map.entry("native", ACC_NATIVE),
            Map.entry("abstract", ACC_ABSTRACT),
            Map.entry("strictfp", ACC_STRICT),
            Map.entry("synthetic", ACC_SYNTHETIC),
            Map.entry("constructor", 0));

    private static final Map<String, Integer> KINDS =
            Map.of("class", 0, "interface", ACC_INTERFACE, "enum", ACC_ENUM, "annotation", ACC_ANNOTATION);

    private record Token(String text, int line) {}

    private final String location;
    private final @Nullable Path file;
    private final Rules rules;
    private final Set<Path> open;
    private final List<Token> tokens = new ArrayList<>();
    private int next;

    /** Without a file, the rules can include no others. */
    RuleParser(String location, String text, @Nullable Path file, Rules rules, Set<Path> open) {
        this.location = location;
        this.file = file;
        this.rules = rules;
        this.open = open;
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            for (Matcher token = TOKEN.matcher(lines.get(i));
                    token.find() && !token.group().startsWith("#"); ) {
                tokens.add(new Token(token.group().replaceAll("^[\"']|[\"']$", ""), i + 1));
            }
        }
    }

    static void parseFile(Path file, Rules rules, Set<Path> open) throws IOException {
        Path real = file.toAbsolutePath().normalize();
        if (!open.add(real)) {
            throw new ArchiveException(file, "includes itself");
        }
        new RuleParser(file.toString(), Rules.text(file), file, rules, open).parse();
        open.remove(real);
    }

    void parse() throws IOException {
        while (next < tokens.size()) {
            String place = location + ':' + tokens.get(next).line;
            String option = take();
            if (option.equals("-include") || option.equals("@")) {
                include(place, take());
            } else if (option.equals("-if")) {
                ClassSpec condition = classSpec();
                if (!KEEP.matcher(peek()).matches()) {
                    throw error("expected a keep rule after -if");
                }
                keep(place, take(), condition);
            } else if (KEEP.matcher(option).matches()) {
                keep(place, option, null);
            } else if (Directives.NAMES.contains(option)) {
                int first = next;
                skipArguments();
                rules.directives()
                        .add(
                                option,
                                tokens.subList(first, next).stream()
                                        .map(Token::text)
                                        .collect(Collectors.joining()));
            } else if (option.startsWith("-") && !option.matches("-keep(class|member).*")) {
                rules.unapplied().add(place + ": " + option);
                skipArguments();
            } else {
                next--;
                throw error("expected an option");
            }
        }
    }

    private void include(String place, String name) throws IOException {
        if (file == null) {
            rules.unapplied().add(place + ": -include");
        } else {
            parseFile(file.resolveSibling(name.replace('\\', '/')), rules, open);
        }
    }

    private void skipArguments() {
        for (int depth = 0; next < tokens.size() && (depth > 0 || !startsOption()); next++) {
            depth += peek().equals("{") ? 1 : peek().equals("}") ? -1 : 0;
        }
    }

    private boolean startsOption() {
        boolean startsLine = next == 0 || tokens.get(next - 1).line < tokens.get(next).line;
        return peek().startsWith("-")
                || (startsLine
                        && peek().equals("@")
                        && next + 1 < tokens.size()
                        && tokens.get(next + 1).text.matches(".*\\.(pro|txt|cfg|conf)"));
    }

    private void keep(String place, String option, @Nullable ClassSpec condition) throws IOException {
        Set<String> modifiers = new HashSet<>();
        while (accept(",")) {
            String modifier = take();
            if (!modifier.matches("allow\\w+|include(descriptorclasses|code)")) {
                next--;
                throw error("expected a modifier such as allowshrinking");
            }
            modifiers.add(modifier);
        }
        KeepRule.Kind kind = option.contains("with")
                ? KeepRule.Kind.CLASSES_WITH_MEMBERS
                : option.contains("member") ? KeepRule.Kind.MEMBERS : KeepRule.Kind.CLASS_AND_MEMBERS;
        KeepRule.Effect effect = new KeepRule.Effect(
                !option.endsWith("names") && !modifiers.contains("allowshrinking"),
                !modifiers.contains("allowobfuscation"),
                modifiers.contains("includedescriptorclasses"));
        rules.keeps().add(new KeepRule(place, kind, effect, classSpec(), condition));
    }

    private ClassSpec classSpec() throws IOException {
        Modifiers modifiers = modifiers();
        boolean isNegated = accept("!");
        Integer kind = accept("@")
                ? (accept("interface") ? Integer.valueOf(ACC_ANNOTATION) : null)
                : KINDS.containsKey(peek()) ? KINDS.get(take()) : null;
        if (kind == null) {
            throw error("expected class, interface or enum");
        }
        modifiers = new Modifiers(
                modifiers.required() | (isNegated ? 0 : kind),
                modifiers.forbidden() | (isNegated ? kind : 0),
                modifiers.annotations());
        Wildcards name = classNames();
        boolean hasBase = accept("extends") || accept("implements");
        Modifiers superModifiers = hasBase ? modifiers() : Modifiers.NONE;
        Wildcards superName = hasBase ? classNames() : null;
        List<MemberSpec> members = new ArrayList<>();
        if (accept("{")) {
            while (!accept("}")) {
                members.add(member());
                expect(";");
            }
        }
        return new ClassSpec(modifiers, name, superModifiers, superName, members);
    }

    private Modifiers modifiers() throws IOException {
        int required = 0;
        int forbidden = 0;
        List<Wildcards> annotations = new ArrayList<>();
        while (true) {
            String following = next + 1 < tokens.size() ? tokens.get(next + 1).text : "";
            if (peek().equals("@") && !following.equals("interface")) {
                next++;
                annotations.add(classNames());
            } else if (peek().equals("!") && FLAGS.containsKey(following)) {
                next++;
                forbidden |= FLAGS.getOrDefault(take(), 0);
            } else if (FLAGS.containsKey(peek())) {
                required |= FLAGS.getOrDefault(take(), 0);
            } else {
                return new Modifiers(required, forbidden, annotations);
            }
        }
    }

    private Wildcards classNames() throws IOException {
        List<String> patterns = new ArrayList<>();
        do {
            String negation = accept("!") ? "!" : "";
            String name = word();
            patterns.add(negation + (name.equals("*") ? "**" : name));
        } while (accept(","));
        return new Wildcards(patterns);
    }

    private MemberSpec member() throws IOException {
        Modifiers modifiers = modifiers();
        String first = word();
        if (peek().equals(";") && first.matches("\\*+|<fields>|<methods>")) {
            return MemberSpec.all(
                    modifiers,
                    first.startsWith("*")
                            ? MemberSpec.Kind.ANY
                            : first.equals("<fields>") ? MemberSpec.Kind.FIELD : MemberSpec.Kind.METHOD);
        }
        boolean hasType = !peek().equals("(");
        Wildcards type = hasType ? new Wildcards(List.of(first.equals("*") ? "***" : first)) : Wildcards.ANY;
        String name = hasType ? word() : first.matches("<clinit>|\\*") ? first : "<init>";
        if (name.equals("<fields>") || name.equals("<methods>")) {
            return new MemberSpec(
                    modifiers,
                    name.equals("<fields>") ? MemberSpec.Kind.FIELD : MemberSpec.Kind.METHOD,
                    type,
                    new Wildcards(List.of("*")),
                    null);
        }
        if (!accept("(")) {
            return new MemberSpec(modifiers, MemberSpec.Kind.FIELD, type, new Wildcards(List.of(name)), null);
        }
        List<String> parameters = new ArrayList<>();
        while (!accept(")")) {
            if (!parameters.isEmpty()) {
                expect(",");
            }
            String parameter = word();
            parameters.add(parameter.equals("*") ? "***" : parameter);
        }
        return new MemberSpec(
                modifiers,
                MemberSpec.Kind.METHOD,
                type,
                new Wildcards(List.of(name)),
                new Wildcards(List.of(String.join(",", parameters))));
    }

    private String word() throws IOException {
        if (peek().matches("[{}();,!@=]?|-.*")) {
            throw error("expected a name");
        }
        return take();
    }

    private String peek() {
        return next < tokens.size() ? tokens.get(next).text : "";
    }

    private String take() throws IOException {
        if (next == tokens.size()) {
            throw error("expected more");
        }
        return tokens.get(next++).text;
    }

    private boolean accept(String text) {
        boolean isThere = peek().equals(text);
        next += isThere ? 1 : 0;
        return isThere;
    }

    private void expect(String text) throws IOException {
        if (!accept(text)) {
            throw error("expected " + text);
        }
    }

    private ArchiveException error(String problem) {
        int line = tokens.get(Math.min(next, tokens.size() - 1)).line;
        return new ArchiveException(
                location + ':' + line,
                problem + ", but found " + (next < tokens.size() ? "'" + peek() + "'" : "the end of the file"));
    }
}
