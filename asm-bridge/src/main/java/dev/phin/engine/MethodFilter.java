package dev.phin.engine;

/** Chooses the methods that may change. */
public interface MethodFilter {
    /** The owner is an internal name. */
    boolean accepts(String owner, String name, String descriptor);
}
