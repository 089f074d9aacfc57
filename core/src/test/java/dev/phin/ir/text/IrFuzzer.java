package dev.phin.ir.text;

import dev.phin.analysis.InvalidIrException;
import dev.phin.analysis.IrVerifier;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Hierarchy;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Any text gives a syntax error, a verifier's error, or IR that prints and reads back. See the profile {@code fuzz}. */
public final class IrFuzzer {
    private IrFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        List<ClassUnit> units;
        try {
            units = IrParser.parseAll(new String(input, StandardCharsets.UTF_8), () -> Hierarchy.EMPTY, new Names());
            units.forEach(unit -> unit.functions().forEach(IrVerifier::verify));
        } catch (SyntaxException | InvalidIrException rejected) {
            if (!rejected.getMessage().chars().allMatch(c -> c >= ' ' && c <= '~')) {
                throw new AssertionError("a message that is not plain text", rejected);
            }
            return;
        }
        for (ClassUnit unit : units) {
            String text = IrPrinter.print(unit);
            ClassUnit again = IrParser.parse(text);
            again.functions().forEach(IrVerifier::verify);
            if (!IrPrinter.print(again).equals(text)) {
                throw new AssertionError("changed by a round trip:\n" + text);
            }
        }
    }
}
