package dev.phin.engine;

import dev.phin.hierarchy.ClassIndex;
import java.util.List;
import java.util.Map;

/** Optimizes one class at a time. Until lifting and lowering are in place, it copies each class and says so. */
public final class ClassOptimizer {
    public ClassOptimizer(Settings settings, ClassIndex index) {}

    public ClassResult optimize(byte[] classFile) {
        return new ClassResult("", classFile, List.of(), Map.of(), "the optimizer is not in place yet");
    }
}
