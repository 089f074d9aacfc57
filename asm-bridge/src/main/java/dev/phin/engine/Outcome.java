package dev.phin.engine;

/** What became of a method. */
public enum Outcome {
    REWRITTEN,
    SPLIT,
    /** The rewritten method was no smaller. */
    NO_GAIN,
    EXCLUDED,
    /** Other tools copy its bytecode: a Kotlin inline function or Byte Buddy advice. */
    TEMPLATE,
    /** It holds something that cannot be carried over, such as an unknown attribute. */
    UNSUPPORTED,
    /** Phin failed on it, which is a bug in Phin or in a user's pass. */
    ERROR
}
