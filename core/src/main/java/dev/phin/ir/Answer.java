package dev.phin.ir;

/** The reply to a question about classes that may be missing. */
public enum Answer {
    YES,
    NO,
    UNKNOWN;

    public static Answer of(boolean fact) {
        return fact ? YES : NO;
    }
}
