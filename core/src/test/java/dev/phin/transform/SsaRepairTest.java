package dev.phin.transform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.analysis.IrVerifier;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.text.IrParser;
import dev.phin.ir.text.IrPrinter;
import dev.phin.ir.text.Names;
import org.junit.jupiter.api.Test;

class SsaRepairTest {
    private final Names names = new Names();

    private Function parse(String text) {
        return IrParser.parse(text, Hierarchy.EMPTY, names).functions().getFirst();
    }

    @Test
    void aPathWithNoDefinitionSuppliesZero() {
        Function function = parse("""
            static f(I)I {
            b0(x):
              if eq x, 0 then left else head
            left:
              y = add x, 1
              goto head
            head:
              if lt x, 9 then head else done
            done:
              return y
            }
            """);

        assertThat(SsaRepair.restoreDominance(function)).hasSize(1);

        IrVerifier.verify(function);
        assertThat(IrPrinter.print(function, names))
                .contains("else head(0)", "goto head(y)", "then head(v0) else done", "return v0");
    }

    @Test
    void aResultDoesNotExistOnItsOwnCatchEdge() {
        Function function = parse("""
            static f(I)I {
            b0(x):
              y = div 1, x
              goto done
              catch any failed
            failed:
              e = caught
              goto done
            done:
              return y
            }
            """);

        SsaRepair.restoreDominance(function);

        IrVerifier.verify(function);
        assertThat(IrPrinter.print(function, names)).contains("goto done(y)", "goto done(0)", "return v0");
    }
}
