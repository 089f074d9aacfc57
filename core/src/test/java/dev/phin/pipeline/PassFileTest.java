package dev.phin.pipeline;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.ir.Function;
import dev.phin.ir.Literal;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The file tests are worth only as much as their checks can fail. */
class PassFileTest {
    private static final Pass RETURN_ZERO = new Pass() {
        @Override
        public String name() {
            return "return-zero";
        }

        @Override
        public String description() {
            return "";
        }

        @Override
        public void run(Function function, Context context) {
            function.entry().terminator().setOperand(0, Literal.of(0));
        }
    };

    @ParameterizedTest
    @ValueSource(
            strings = {
                "unchanged",
                "check: return x",
                "check: return 0\n; check: neg",
                "check-not: neg",
                "check-count: 2 neg",
                "check: other()I"
            })
    void aFalseCheckFails(String check) {
        String text =
                "static f(I)I {\nb0(n):\nx = neg n\nreturn x\n}\n; " + check + "\nstatic other()I {\nb0:\nreturn 1\n}";

        assertThatThrownBy(() -> new PassFile(text, "return-zero", new Passes(List.of(RETURN_ZERO))).run())
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("fails on");
    }
}
