package dev.phin.pass.outline;

import dev.phin.ir.Function;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Consecutive instructions of one block, as a range of a class's sites. */
final class Run {
    final int start;
    final int end;
    private final List<@Nullable Site> sites;

    Run(List<@Nullable Site> sites, int start, int end) {
        this.sites = sites;
        this.start = start;
        this.end = end;
    }

    Site site(int offset) {
        return Objects.requireNonNull(sites.get(start + offset));
    }

    int length() {
        return end - start;
    }

    Function function() {
        return site(0).inst().block().function();
    }

    /** Its shape as it is now, or null if part of it has already moved. */
    @Nullable
    Shape shape() {
        Shape shape = new Shape(site(0).self());
        for (int i = 0; i < length(); i++) {
            if (!site(i).inst().isPlaced()) {
                return null;
            }
            shape.add(site(i).inst());
        }
        return shape;
    }
}
