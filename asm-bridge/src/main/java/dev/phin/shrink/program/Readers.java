package dev.phin.shrink.program;

/** Which parts of its classes the program can read as it runs. */
public record Readers(
        boolean annotations,
        boolean generics,
        boolean kotlinMetadata,
        boolean classFiles,
        boolean nests,
        boolean serialForms) {}
