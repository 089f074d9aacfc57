package dev.phin.classfile;

import static dev.phin.classfile.ClassFormatException.require;

import org.objectweb.asm.Opcodes;

/** The combinations of flags that HotSpot refuses (JVMS 4.1, 4.5, 4.6). It forgives older classes more. */
final class AccessFlags implements Opcodes {
    private static final int VISIBILITY = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE;
    private static final int CONSTANT = ACC_PUBLIC | ACC_STATIC | ACC_FINAL;

    private final int version;
    private final boolean inInterface;

    /** Checks the flags of the class itself. */
    AccessFlags(int access, int version) {
        this.version = version;
        inInterface = (access & ACC_INTERFACE) != 0;
        checkClass(access);
    }

    /** The class's own, or those that it lists for an inner class. */
    void checkClass(int access) {
        boolean isInterface = (access & ACC_INTERFACE) != 0;
        int forbidden = isInterface
                ? ACC_FINAL | since(V1_5, ACC_SUPER | ACC_ENUM)
                : since(V1_5, ACC_ANNOTATION) | ((access & ACC_ABSTRACT) != 0 ? ACC_FINAL : 0);
        check(access, isInterface ? since(V1_6, ACC_ABSTRACT) : 0, forbidden, "a class has illegal flags");
    }

    void checkField(int access) {
        int forbidden = (access & ACC_FINAL) != 0 ? ACC_VOLATILE : 0;
        forbidden |= inInterface ? ACC_TRANSIENT | since(V1_5, ACC_ENUM) : 0;
        check(access, inInterface ? CONSTANT : 0, forbidden | rivals(access), "a field has illegal flags");
    }

    void checkMethod(int access, String name) {
        String fault = "a method has illegal flags";
        if (name.equals("<clinit>")) {
            check(access, since(V1_7, ACC_STATIC), 0, fault);
            return;
        }
        int required = 0;
        int forbidden = inInterface && version < V1_5 ? 0 : rivals(access);
        if ((access & ACC_ABSTRACT) != 0) {
            int strict = version < V17 ? ACC_STRICT : 0;
            int hidden = inInterface ? 0 : ACC_PRIVATE;
            forbidden |=
                    ACC_FINAL | ACC_NATIVE | ACC_STATIC | hidden | since(V1_5, ACC_PRIVATE | ACC_SYNCHRONIZED | strict);
        }
        if (inInterface && version >= V1_8) {
            required = (access & ACC_PRIVATE) != 0 ? 0 : ACC_PUBLIC;
            forbidden |= ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED;
        } else if (inInterface) {
            required = ACC_PUBLIC | ACC_ABSTRACT;
        }
        if (name.equals("<init>")) {
            require(!inInterface, "an interface has a constructor");
            forbidden |=
                    ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT | since(V1_5, ACC_BRIDGE);
        }
        check(access, required, forbidden, fault);
    }

    /** The other two visibilities, if the flags have one. */
    private static int rivals(int access) {
        return VISIBILITY & ~Integer.lowestOneBit(access & VISIBILITY);
    }

    private int since(int first, int flags) {
        return version >= first ? flags : 0;
    }

    private static void check(int access, int required, int forbidden, String fault) {
        require((access & required) == required && (access & forbidden) == 0, fault);
    }
}
