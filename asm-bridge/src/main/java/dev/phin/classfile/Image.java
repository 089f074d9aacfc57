package dev.phin.classfile;

import static dev.phin.classfile.ClassFormatException.require;
import static dev.phin.classfile.Cursor.CLASS;
import static dev.phin.classfile.Cursor.TEXT;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** A class file with a map of its parts and of every pool index in it. Making one checks the file's structure. */
final class Image {
    static final int MAX_PARAMETER_SLOTS = 255;

    private static final int MAGIC = 0xCAFEBABE;
    private static final int FIRST_VERSION = 45;
    /** ASM walks a dynamic constant as a tree, so a small file could otherwise keep it busy forever. */
    private static final int MAX_CONSTANT_DEPTH = 100;

    private static final int MAX_CONSTANT_PARTS = 1_000_000;
    private static final int FIELD_VALUES =
            1 << Pool.INTEGER | 1 << Pool.FLOAT | 1 << Pool.LONG | 1 << Pool.DOUBLE | 1 << Pool.STRING;

    /** A {@code method_info}. */
    record Method(int start, int end, @Nullable Body body) {}

    private enum Owner {
        CLASS,
        FIELD,
        METHOD,
        COMPONENT
    }

    final byte[] bytes;
    final int version;
    final Pool pool;
    final List<Method> methods = new ArrayList<>();
    /** The places of the counts of the methods and of the class's attributes. */
    final int methodsStart;

    final int attributesStart;
    /** The place of each bootstrap method, and then the end of the last. Empty if the class has no such attribute. */
    final Ints bootstraps = new Ints(0);

    private final Cursor in;
    private final AccessFlags flags;
    private @Nullable Body lastBody;

    /** The pool entries below {@code firstUnchecked} are known to be sound. */
    Image(byte[] bytes, int firstUnchecked) {
        this.bytes = bytes;
        require(bytes.length >= 4 && Bytes.s4(bytes, 0) == MAGIC, "it is not a class file");
        version = Bytes.u2(bytes, 6);
        require(version >= FIRST_VERSION, "its version is older than Java");
        pool = new Pool(bytes);
        PoolCheck check = new PoolCheck(pool, version);
        check.checkFrom(firstUnchecked);
        in = new Cursor(pool, check, version);
        int access = in.u2();
        flags = new AccessFlags(access, version);
        boolean isModule = (access & Opcodes.ACC_MODULE) != 0 && version >= Opcodes.V9;
        require(isModule || pool.kinds >> Pool.MODULE == 0, "a class has a module's constants");
        scanSupertypes(isModule);
        for (int count = in.u2(); count > 0; count--) {
            flags.checkField(in.u2());
            check.checkMember(in.reference(TEXT), in.reference(TEXT), false);
            scanAttributes(Owner.FIELD);
        }
        methodsStart = in.at;
        for (int count = in.u2(); count > 0; count--) {
            scanMethod();
        }
        attributesStart = in.at;
        scanAttributes(Owner.CLASS);
        require(in.at == bytes.length, "there are extra bytes after the end of the class");
        for (int index = 1; index < pool.count; index++) {
            if (Pool.hasBootstrap(pool.tags[index])) {
                require(pool.first(index) < bootstraps.size - 1, "a bootstrap method is missing");
            }
        }
    }

    /** Throws if the dynamic constants are cyclic, or too many once their arguments are counted as often as used. */
    void checkDynamicConstants() {
        int parts = 0;
        for (int index = 1; index < pool.count; index++) {
            parts = countParts(index, 0, parts);
        }
    }

    private int countParts(int index, int depth, int soFar) {
        int parts = soFar + 1;
        require(
                depth < MAX_CONSTANT_DEPTH && parts < MAX_CONSTANT_PARTS,
                "its dynamic constants are nested too deeply");
        if (Pool.hasBootstrap(pool.tags[index])) {
            int number = pool.first(index);
            for (int at = bootstraps.values[number] + 4; at < bootstraps.values[number + 1]; at += 2) {
                parts = countParts(Bytes.u2(bytes, at), depth + 1, parts);
            }
        }
        return parts;
    }

    /** Some releases of javac wrote type annotations that point nowhere. The JVM ignores them, but ASM would throw. */
    byte[] withoutInvalidAnnotations() {
        Ints counts = in.invalidAnnotations;
        byte[] copy = counts.size == 0 ? bytes : bytes.clone();
        for (int i = 0; i < counts.size; i++) {
            Bytes.set2(copy, counts.values[i], 0);
        }
        return copy;
    }

    Ints references() {
        return in.references;
    }

    boolean isAttributeName(int index) {
        return in.attributeNames[index] != null;
    }

    /** May an attribute that is not understood hold pool indexes or code offsets? */
    boolean isOpaque() {
        return in.opaque;
    }

    /** The place of the name of the {@code BootstrapMethods} attribute, or the end of the file if there is none. */
    int bootstrapsStart() {
        return bootstraps.size == 0 ? bytes.length : bootstraps.values[0] - 8;
    }

    int bootstrapsEnd() {
        return bootstraps.size == 0 ? bytes.length : bootstraps.values[bootstraps.size - 1];
    }

    private void scanSupertypes(boolean isModule) {
        int name = pool.last(in.reference(CLASS));
        int superclass = in.reference(CLASS | Pool.NOTHING);
        require(superclass != 0 || isModule || pool.text(name).equals("java/lang/Object"), "it has no superclass");
        require(
                bytes[pool.textStart(name)] != '['
                        && (superclass == 0 || bytes[pool.textStart(pool.last(superclass))] != '['),
                "the class or its superclass is an array");
        in.references(CLASS);
    }

    private void scanMethod() {
        int start = in.at;
        int access = in.u2();
        int name = in.reference(TEXT);
        int descriptor = in.reference(TEXT);
        in.check.checkMember(name, descriptor, true);
        String initializer = bytes[pool.textStart(name)] == '<' ? pool.text(name) : "";
        flags.checkMethod(access, initializer);
        int slots = Body.argumentSlots(pool, descriptor) + ((access & Opcodes.ACC_STATIC) == 0 ? 1 : 0);
        require(slots <= MAX_PARAMETER_SLOTS, "a method has too many parameters");
        lastBody = null;
        scanAttributes(Owner.METHOD);
        boolean bodiless =
                (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0 && !initializer.equals("<clinit>");
        require(bodiless == (lastBody == null), "a method's flags do not fit its having code or not");
        methods.add(new Method(start, in.at, lastBody));
    }

    private void scanAttributes(Owner owner) {
        for (int count = in.u2(); count > 0; count--) {
            String name = in.attributeName();
            int end = in.endOfLength();
            boolean known = (owner == Owner.METHOD && scanOfMethod(name, end))
                    || scanOfAny(name, end)
                    || (owner == Owner.CLASS && scanOfClass(name, end));
            if (owner == Owner.FIELD && name.equals("ConstantValue")) {
                in.reference(FIELD_VALUES);
            } else if (!known) {
                in.skipUnknown(end);
            }
            in.expectEnd(end, name);
        }
    }

    private boolean scanOfAny(String name, int end) {
        switch (name) {
            case "Signature" -> in.reference(TEXT);
            case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations" -> Annotations.scanAll(in);
            case "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations" ->
                Annotations.scanTyped(in, end, null);
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean scanOfMethod(String name, int end) {
        switch (name) {
            case "Code" -> {
                require(lastBody == null, "a method has two Code attributes");
                lastBody = new Body(in, end);
            }
            case "Exceptions" -> in.references(CLASS);
            case "AnnotationDefault" -> Annotations.scanValue(in, 0);
            case "MethodParameters" -> {
                for (int count = in.u1(); count > 0; count--) {
                    in.reference(TEXT | Pool.NOTHING);
                    in.at += 2;
                }
            }
            case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations" -> {
                for (int count = in.u1(); count > 0; count--) {
                    Annotations.scanAll(in);
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean scanOfClass(String name, int end) {
        switch (name) {
            case "SourceFile", "SourceID", "CompilationID" -> in.reference(TEXT);
            case "NestHost" -> in.reference(CLASS);
            case "NestMembers", "PermittedSubclasses" -> in.references(CLASS);
            case "SourceDebugExtension", "ScalaSig", "TASTY" -> in.at = end;
            case "BootstrapMethods" -> scanBootstraps();
            case "ScalaInlineInfo" -> scanScalaInlineInfo(end);
            case "EnclosingMethod" -> {
                in.reference(CLASS);
                in.reference(1 << Pool.NAME_AND_TYPE | Pool.NOTHING);
            }
            case "InnerClasses" -> {
                for (int count = in.u2(); count > 0; count--) {
                    in.reference(CLASS);
                    in.reference(CLASS | Pool.NOTHING);
                    in.reference(TEXT | Pool.NOTHING);
                    flags.checkClass(in.u2());
                }
            }
            case "Record" -> {
                for (int count = in.u2(); count > 0; count--) {
                    in.check.checkMember(in.reference(TEXT), in.reference(TEXT), false);
                    scanAttributes(Owner.COMPONENT);
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void scanBootstraps() {
        require(bootstraps.size == 0, "it has two BootstrapMethods attributes");
        for (int count = in.u2(); count > 0; count--) {
            bootstraps.add(in.at);
            in.reference(1 << Pool.HANDLE);
            in.references(Pool.NARROW_CONSTANTS | Pool.WIDE_CONSTANTS);
        }
        bootstraps.add(in.at);
    }

    /** Tools that do not know this attribute leave its indexes stale. It then counts as unknown. */
    private void scanScalaInlineInfo(int end) {
        int start = in.at;
        int known = in.references.size;
        try {
            require(in.u1() == 1, "another version");
            int flags = in.u1();
            for (int names = (flags >> 1 & 1) + 2 * (flags >> 2 & 1); names > 0; names--) {
                in.reference(TEXT);
            }
            for (int count = in.u2(); count > 0; count--) {
                in.reference(TEXT);
                in.reference(TEXT);
                in.at++;
            }
            in.expectEnd(end, "ScalaInlineInfo");
        } catch (ClassFormatException | IndexOutOfBoundsException stale) {
            in.references.size = known;
            in.at = start;
            in.skipUnknown(end);
        }
    }
}
