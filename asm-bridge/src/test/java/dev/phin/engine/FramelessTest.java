package dev.phin.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

class FramelessTest {
    @ParameterizedTest
    @ValueSource(ints = {Opcodes.V1_5, Opcodes.V1_6})
    void classesThatMayBeMissingNeverMeetInASlot(int version, @TempDir Path folder) throws IOException {
        ClassNode node = new ClassNode();
        new ClassReader(Fixtures.compile(folder, "Old", """
                class Old {
                    static native Left left();
                    static native Right right();
                    static native int next();

                    static void run() {
                        Left left;
                        Right right;
                        while (next() > 0) {
                            if (next() > 1) { left = left(); left.use(); next(); left.use(); left.use(); }
                            else { right = right(); right.use(); next(); right.use(); right.use(); }
                            for (int i = next(); i > 0; i--) { next(); }
                        }
                    }
                }
                abstract class Left { abstract void use(); }
                abstract class Right { abstract void use(); }
                """)).accept(node, ClassReader.SKIP_FRAMES);
        node.version = version;
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);

        assertThat(Fixtures.optimize(writer.toByteArray(), true).methods())
                .extracting(MethodResult::outcome)
                .containsOnly(Outcome.REWRITTEN);
    }
}
