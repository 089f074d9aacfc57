package dev.phin.it.generated;

import dev.phin.engine.ClassResult;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Outcome;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.util.Textifier;
import org.objectweb.asm.util.TraceMethodVisitor;

/** Runs programs before and after Phin, and keeps count. */
final class Comparison {
    /** Phin changed what a program does, or failed on it. The listings are made only if someone reads them. */
    static final class Difference extends AssertionError {
        private static final long serialVersionUID = 1;

        private final byte[] before;
        private final byte[] after;

        Difference(String summary, Throwable cause, byte[] before, byte[] after) {
            super(summary, cause);
            this.before = before;
            this.after = after;
        }

        String summary() {
            return super.getMessage();
        }

        @Override
        public String getMessage() {
            return summary() + "\n\nBefore:\n" + listing(before) + "\nAfter:\n"
                    + (Arrays.equals(after, before) ? "" : listing(after));
        }
    }

    final Map<String, Long> changes = new TreeMap<>();
    final Map<Outcome, Long> outcomes = new TreeMap<>();
    long events;
    long codeBytes;

    /** The methods that Phin rewrote and the JVM then ran. */
    long methods() {
        return outcomes.getOrDefault(Outcome.REWRITTEN, 0L) + outcomes.getOrDefault(Outcome.SPLIT, 0L);
    }

    void check(Program program) throws ReflectiveOperationException {
        Sample sample = program.sample();
        check(program.toString(), sample.bytes(), sample.entries, program.configuration());
    }

    void check(String title, byte[] before, List<Sample.Entry> entries, Configuration configuration)
            throws ReflectiveOperationException {
        byte[] input = before;
        for (int round = 0; round < configuration.rounds(); round++) {
            Execution expected = configuration.load(input);
            byte[] after = input;
            try {
                ClassResult result = configuration.optimize(input);
                if (result.problem() != null) {
                    throw new IllegalStateException(result.problem());
                }
                after = result.bytes();
                if (round == 0) {
                    count(result);
                }
                Execution actual = configuration.load(after);
                compare("<clinit>", expected.initialization(), actual.initialization());
                for (Sample.Entry entry : entries) {
                    compare(entry.name() + entry.descriptor(), expected.run(entry), actual.run(entry));
                }
            } catch (RuntimeException | LinkageError e) {
                throw new Difference(title + "\n" + e, e, input, after);
            }
            input = after;
        }
    }

    private void compare(String method, Trace expected, Trace actual) {
        events += expected.events.size();
        actual.requireLike(expected, method);
    }

    private void count(ClassResult result) {
        result.passes().forEach((pass, tally) -> changes.merge(pass, (long) tally.changes(), Long::sum));
        for (MethodResult method : result.methods()) {
            if (method.outcome() != Outcome.EXCLUDED) {
                outcomes.merge(method.outcome(), 1L, Long::sum);
                codeBytes += method.sizeBefore();
            }
        }
    }

    private static String listing(byte[] bytes) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        StringWriter text = new StringWriter();
        for (MethodNode method : node.methods) {
            if (!Fixtures.METHODS.contains(method.name + method.desc)) {
                Textifier printer = new Textifier();
                method.accept(new TraceMethodVisitor(printer));
                text.append(((method.access & Opcodes.ACC_STATIC) == 0 ? "" : "static ") + method.name + method.desc);
                text.append(", version " + node.version + "\n");
                printer.print(new PrintWriter(text));
            }
        }
        return text.toString();
    }

    @Override
    public String toString() {
        return methods() + " methods compared: " + outcomes + ", " + codeBytes + " bytes of code, " + events
                + " events, changes " + changes;
    }
}
