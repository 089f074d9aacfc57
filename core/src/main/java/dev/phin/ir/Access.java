package dev.phin.ir;

/** The JVM's access flags that matter to optimization. */
public final class Access {
    public static final int PUBLIC = 0x1;
    public static final int PRIVATE = 0x2;
    public static final int STATIC = 0x8;
    public static final int FINAL = 0x10;
    public static final int SYNCHRONIZED = 0x20;
    public static final int VOLATILE = 0x40;
    public static final int INTERFACE = 0x200;
    public static final int STRICT = 0x800;
    public static final int SYNTHETIC = 0x1000;

    private Access() {}
}
