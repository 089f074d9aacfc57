package dev.phin.pass.outline;

import dev.phin.ir.Function;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Consecutive instructions of one block, as a range of a class's outlinable instructions. */
final class Run {
    final int start;
    final int end;
    private final List<@Nullable OutlinableInst> outlinables;

    Run(List<@Nullable OutlinableInst> outlinables, int start, int end) {
        this.outlinables = outlinables;
        this.start = start;
        this.end = end;
    }

    OutlinableInst outlinable(int offset) {
        return Objects.requireNonNull(outlinables.get(start + offset));
    }

    int length() {
        return end - start;
    }

    Function function() {
        return outlinable(0).inst().block().function();
    }

    /** Its shape as it is now, or null if part of it has already moved. */
    @Nullable
    Shape shape() {
        Shape shape = new Shape(outlinable(0).self());
        for (int i = 0; i < length(); i++) {
            if (!outlinable(i).inst().isPlaced()) {
                return null;
            }
            shape.add(outlinable(i).inst());
        }
        return shape;
    }
}
