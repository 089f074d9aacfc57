package dev.phin.it.generated;

/** The classes that generated code names. */
final class Names {
    static final String SAMPLE = "sample/Sample";
    static final String MISSING = "sample/Missing";
    static final String PROBE = "dev/phin/it/generated/Probe";
    static final String CELL = "dev/phin/it/generated/World$Cell";
    static final String LEFT = "dev/phin/it/generated/World$Left";
    static final String RIGHT = "dev/phin/it/generated/World$Right";
    static final String SHAPE = "dev/phin/it/generated/World$Shape";
    static final String HOST = "dev/phin/it/generated/World$Host";
    static final String BROKEN = "dev/phin/it/generated/World$Broken";
    static final String WORLD = "dev/phin/it/generated/World";
    static final String STRING = "java/lang/String";

    private Names() {}
}
