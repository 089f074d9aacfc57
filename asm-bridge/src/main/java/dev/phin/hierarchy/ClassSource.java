package dev.phin.hierarchy;

import java.util.List;

/** Finds class files by name. Implementations are safe to call from several threads. */
@FunctionalInterface
public interface ClassSource {
    /** Holds no class. */
    ClassSource EMPTY = new ClassSource() {
        @Override
        public List<byte[]> find(String internalName) {
            return List.of();
        }
    };

    /** Every version of the class: none if it is absent, and several in a multi-release jar. */
    List<byte[]> find(String internalName);
}
