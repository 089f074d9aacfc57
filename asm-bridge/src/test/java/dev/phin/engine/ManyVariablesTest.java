package dev.phin.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyVariablesTest {
    /** Each early return interrupts the scope of every variable that is live around it. */
    @Test
    void namesAreDroppedOnceTheTableIsFull(@TempDir Path folder) throws IOException {
        StringBuilder makes = new StringBuilder();
        StringBuilder uses = new StringBuilder();
        for (int i = 0; i < 400; i++) {
            makes.append("Object v# = make(a); if (v# == null) { return #; }\n".replace("#", String.valueOf(i)));
            uses.append("make(v#); v# = null;\n".replace("#", String.valueOf(i)));
        }
        String source = "class Many { static native Object make(Object o); static int run(Object a) {" + makes + uses
                + "return -1; } }";

        ClassResult result = Fixtures.optimize(Fixtures.compile(folder, "Many", source), true);

        assertThat(result.methods()).extracting(MethodResult::outcome).containsOnly(Outcome.REWRITTEN);
        assertThat(Fixtures.read(result.bytes()).methods.get(2).localVariables)
                .extracting(variable -> variable.name)
                .contains("a", "v0");
    }
}
