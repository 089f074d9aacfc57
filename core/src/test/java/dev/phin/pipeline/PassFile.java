package dev.phin.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.analysis.InvalidIrException;
import dev.phin.analysis.IrVerifier;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.text.IrParser;
import dev.phin.ir.text.IrPrinter;
import dev.phin.ir.text.Names;
import dev.phin.pass.Context;
import dev.phin.pass.Observer;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One file test: IR with directives in its comments, as {@code docs/ir.md} describes. */
final class PassFile {
    private static final Pattern DIRECTIVE =
            Pattern.compile("\\s*;\\s*(?:(passes|preset|split-limit|fact|check[a-z-]*):\\s*(.*?)|(unchanged))\\s*");
    private static final Pattern FUNCTION_HEADER = Pattern.compile("\\s*[^;\\s].*\\{\\s*(;.*)?");
    private static final int WHOLE_FILE = -1;

    private record Check(int line, int function, String kind, String text) {}

    private final String text;
    private final Passes passes;
    private final Facts facts = new Facts();
    private final Names names = new Names();
    private final List<Check> checks = new ArrayList<>();
    private String passList;
    private boolean forSize;
    private int splitLimit = Policy.HOTSPOT_LIMIT;

    PassFile(String text, String defaultPass, Passes passes) {
        this.text = text;
        this.passes = passes;
        passList = defaultPass;
        int function = WHOLE_FILE;
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher directive = DIRECTIVE.matcher(lines.get(i));
            if (directive.matches()) {
                String kind = Objects.requireNonNullElse(directive.group(1), "unchanged");
                read(new Check(i + 1, function, kind, directive.group(2)));
            } else if (FUNCTION_HEADER.matcher(lines.get(i)).matches()) {
                function++;
            }
        }
    }

    private void read(Check directive) {
        switch (directive.kind()) {
            case "passes" -> passList = directive.text();
            case "preset" -> {
                assertThat(directive.text()).isIn("default", "size");
                forSize = directive.text().equals("size");
            }
            case "split-limit" -> splitLimit = Integer.parseInt(directive.text());
            case "fact" -> facts.add(directive.text());
            default -> checks.add(directive);
        }
    }

    void run() {
        assertThat(checks).as("the file's checks").isNotEmpty();
        ClassUnit unit = IrParser.parse(text, facts, names);
        List<Function> inputs = List.copyOf(unit.functions());
        inputs.forEach(function -> IrVerifier.verify(function, names));
        Map<Integer, String> before = listings(unit, inputs);
        transform(unit);
        Map<Integer, String> after = listings(unit, inputs);
        Map<Integer, Integer> matchedUpTo = new HashMap<>();
        for (Check check : checks) {
            String listing = after.get(check.function());
            boolean holds = switch (check.kind()) {
                case "unchanged" -> listing.equals(before.get(check.function()));
                case "check" -> {
                    int at = listing.indexOf(check.text(), matchedUpTo.getOrDefault(check.function(), 0));
                    matchedUpTo.put(check.function(), at + check.text().length());
                    yield at >= 0;
                }
                case "check-not" -> !listing.contains(check.text());
                case "check-count" -> {
                    String[] parts = check.text().split("\\s+", 2);
                    yield listing.split(Pattern.quote(parts[1]), -1).length - 1 == Integer.parseInt(parts[0]);
                }
                default -> throw new IllegalArgumentException("unknown directive " + check.kind());
            };
            if (!holds) {
                throw new AssertionError("line %d: %s %s fails on\n%s"
                        .formatted(check.line(), check.kind(), Objects.toString(check.text(), ""), listing));
            }
        }
    }

    private void transform(ClassUnit unit) {
        List<String> chosen = switch (passList) {
            case "none" -> List.of();
            case "preset" -> passes.preset(forSize);
            default -> List.of(passList.split("[,\\s]+"));
        };
        Observer verifier = new Observer() {
            @Override
            public void after(Pass pass, Function function) {
                try {
                    IrVerifier.verify(function, names);
                } catch (InvalidIrException e) {
                    throw new AssertionError(e.getMessage() + "\n" + IrPrinter.print(function, names), e);
                }
            }
        };
        Context context = passes.pipeline(chosen, List.of()).run(unit, new Policy(forSize, splitLimit), verifier);
        for (Context.Failure failure : context.failures()) {
            throw new AssertionError(failure.pass() + " failed: " + failure.cause(), failure.cause());
        }
        unit.functions().forEach(function -> IrVerifier.verify(function, names));
    }

    /** By the index of each input function: its text and that of the helpers that came from it. */
    private Map<Integer, String> listings(ClassUnit unit, List<Function> inputs) {
        Map<Integer, String> listings = new HashMap<>();
        for (int i = WHOLE_FILE; i < inputs.size(); i++) {
            listings.put(i, "");
        }
        for (Function function : unit.functions()) {
            String listing = IrPrinter.print(function, names);
            listings.merge(WHOLE_FILE, listing, String::concat);
            Function source = inputs.contains(function) ? function : function.origin();
            if (source != null && inputs.contains(source)) {
                listings.merge(inputs.indexOf(source), listing, String::concat);
            }
        }
        return listings;
    }
}
