package dev.phin.transform.lookup;

import dev.phin.analysis.Dominators;
import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.transform.Cleanup;
import java.util.ArrayList;
import java.util.List;

/** Finds the switches of a function that a table makes faster. */
public final class SwitchTables {
    /** With fewer, comparisons in the order of the profile do as well. */
    static final int FEWEST_CASES = 16;

    private SwitchTables() {}

    /** Returns how many it changed. */
    public static int introduce(Function function) {
        List<Inst> switches = function.blocks().stream()
                .filter(block -> block.edges().size() > FEWEST_CASES)
                .map(Block::terminator)
                .toList();
        if (switches.isEmpty() || !Table.suits(function)) {
            return 0;
        }
        List<Inst> unfiltered = new ArrayList<>();
        Dominators dominators = new Dominators(function);
        for (Inst dispatch : switches) {
            if (CaseFilter.insert(dispatch.block(), dominators)) {
                dominators = new Dominators(function);
            } else {
                unfiltered.add(dispatch);
            }
        }
        int changed = switches.size() - unfiltered.size();
        for (Inst dispatch : unfiltered) {
            changed += DenseSwitch.rewrite(dispatch.block()) ? 1 : 0;
        }
        if (changed > 0) {
            Cleanup.afterCuts(function);
        }
        return changed;
    }
}
