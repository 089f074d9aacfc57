package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.NEWARRAY;

import dev.phin.api.Options;
import java.lang.reflect.InvocationTargetException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A helper's call may overflow the stack, and its carrier may not fit the heap. The method must then do what the
 * original would on an error between two of its instructions: run the same handlers once, and leave its locks.
 */
public class OverflowTest {
    private static int countdown;

    public static void mayFail() {
        if (--countdown == 0) {
            throw new StackOverflowError();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"wholeTry", "insideFinally", "insideLock", "nestedHandlers", "lockInsideTry", "severalResults"})
    void isLikeAnErrorInTheOriginal(String name) throws Exception {
        ClassNode original = Classes.read(Build.ORIGINAL.bytes("Overflow"));
        failAnywhere(Classes.method(original, name));
        Set<String> possible = outcomes(original, name);

        Set<String> seen = new HashSet<>();
        for (int limit = 20; limit <= 200; limit += 10) {
            Options.Builder options = Options.builder().selfCheck(true).splitLimit(limit);
            ClassNode split = Classes.read(Classes.optimize(Build.ORIGINAL.bytes("Overflow"), options));
            split.methods.stream()
                    .filter(method -> method.name.startsWith(name))
                    .forEach(OverflowTest::failAtHelpersAndCarriers);
            Set<String> outcomes = outcomes(split, name);
            seen.addAll(outcomes);
            outcomes.removeAll(possible);
            assertThat(outcomes)
                    .as("what only a limit of %d makes possible", limit)
                    .isEmpty();
        }
        assertThat(seen).hasSizeGreaterThan(3).noneMatch(outcome -> outcome.contains("IllegalMonitorState"));
    }

    /** Where a range starts or ends, that is on both sides of it. No error comes between a lock and its range. */
    private static void failAnywhere(MethodNode method) {
        for (AbstractInsnNode insn : Classes.instructions(method).toList()) {
            method.instructions.insertBefore(insn, failure());
            if (!List.of(MONITORENTER, MONITOREXIT, GOTO, IRETURN, ATHROW).contains(insn.getOpcode())) {
                method.instructions.insert(insn, failure());
            }
        }
    }

    private static void failAtHelpersAndCarriers(MethodNode method) {
        for (AbstractInsnNode insn : Classes.instructions(method).toList()) {
            if (insn.getOpcode() == NEWARRAY
                    || insn.getOpcode() == ANEWARRAY
                    || (insn instanceof MethodInsnNode call && call.name.contains("$phin$"))) {
                method.instructions.insertBefore(insn, failure());
            }
        }
    }

    private static MethodInsnNode failure() {
        return new MethodInsnNode(INVOKESTATIC, "dev/phin/it/hazards/OverflowTest", "mayFail", "()V");
    }

    /** What the method logs and how it ends, for each place in turn at which it may fail, and for none. */
    private static Set<String> outcomes(ClassNode node, String name) throws ReflectiveOperationException {
        Class<?> type = Classes.load(Classes.write(node, 0));
        StringBuilder log = (StringBuilder) type.getField("LOG").get(null);
        Set<String> outcomes = new HashSet<>();
        countdown = 0;
        for (int place = 1; countdown <= 0; place++) {
            countdown = place;
            log.setLength(0);
            try {
                log.append(type.getMethod(name, int.class).invoke(null, 5));
            } catch (InvocationTargetException e) {
                log.append(e.getCause());
            }
            outcomes.add(log.toString());
        }
        return outcomes;
    }
}
