package dev.phin.archive;

/** Bounds the work that one input can cause. Sizes are charged as declared, and nothing is inflated past them. */
final class Limits {
    private static final long MIB = 1 << 20;
    static final long MAX_CLASS_BYTES = 32 * MIB;
    static final int MAX_NESTING = 8;
    private static final long FREE_EXPANSION = 256 * MIB;
    private static final int EXPANSION_RATIO = 100;

    /** Roughly the memory that listing an entry takes, and that opening an archive takes. */
    static final int ENTRY_COST = 2 << 10;

    static final int ARCHIVE_COST = 64 << 10;

    private long allowance = FREE_EXPANSION;
    private long spent;

    /** The input is past a limit. Unlike damage, that stops the run even when it is found in a nested archive. */
    static final class Exceeded extends ArchiveException {
        private static final long serialVersionUID = 1;

        Exceeded(String file, String cause) {
            super(file, cause);
        }
    }

    /** Allows for a file that really takes so many bytes on disk. */
    void credit(long bytes) {
        allowance += bytes * EXPANSION_RATIO;
    }

    void charge(String file, long bytes) throws Exceeded {
        if (bytes > allowance - spent) {
            throw new Exceeded(
                    file,
                    "expands past the limit of " + FREE_EXPANSION / MIB + " MiB plus " + EXPANSION_RATIO
                            + " times the input's size");
        }
        spent += bytes;
    }

    static void checkInMemory(String file, long bytes) throws Exceeded {
        if (bytes > MAX_CLASS_BYTES) {
            throw new Exceeded(file, "is larger than the limit of " + MAX_CLASS_BYTES / MIB + " MiB for one entry");
        }
    }

    static void checkNesting(String file, int depth) throws Exceeded {
        if (depth > MAX_NESTING) {
            throw new Exceeded(file, "is nested deeper than the limit of " + MAX_NESTING + " archives");
        }
    }
}
