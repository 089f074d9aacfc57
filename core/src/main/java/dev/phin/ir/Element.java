package dev.phin.ir;

/** What an array load or store moves. {@link #BYTE} covers booleans too. */
public enum Element implements Payload {
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    REFERENCE,
    BYTE,
    CHAR,
    SHORT;

    public Type type() {
        return switch (this) {
            case INT, BYTE, CHAR, SHORT -> Type.INT;
            case LONG -> Type.LONG;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case REFERENCE -> Type.OBJECT;
        };
    }
}
