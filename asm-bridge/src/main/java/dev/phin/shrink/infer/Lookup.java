package dev.phin.shrink.infer;

import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.ProgramMember;
import org.jspecify.annotations.Nullable;

/**
 * A method of the JDK that finds a class or a member by values. Operands count the receiver.
 *
 * @param type the operand that gives the class or its name; {@link #NONE} if it could be any
 * @param name the operand that names the member; {@link #NONE} if all are listed
 */
public record Lookup(Kind kind, int type, int name, boolean onlyPublic) {
    static final int NONE = -1;

    public enum Kind {
        CLASS,
        CONSTRUCTOR,
        METHOD,
        FIELD,
        SERVICE,
        SERIALIZED
    }

    /** The calls of one such method in one method of the program. */
    public record Site(ProgramMember caller, String owner, String method, String descriptor, Lookup lookup) {}

    static @Nullable Lookup of(String owner, String method, String descriptor) {
        if (!owner.startsWith("java/") && !owner.startsWith("sun/") && !owner.startsWith("jdk/")) {
            return null;
        }
        boolean onlyPublic = !method.startsWith("getDeclared");
        return switch (Names.simpleName(owner) + '.' + method) {
            case "Class.forName" ->
                new Lookup(Kind.CLASS, descriptor.startsWith("(Ljava/lang/Module;") ? 1 : 0, NONE, false);
            case "ClassLoader.loadClass",
                    "ClassLoader.findSystemClass",
                    "URLClassLoader.findClass",
                    "Lookup.findClass" ->
                descriptor.startsWith("(Ljava/lang/String;") ? new Lookup(Kind.CLASS, 1, NONE, false) : null;
            case "Class.getMethod", "Class.getDeclaredMethod" -> new Lookup(Kind.METHOD, 0, 1, onlyPublic);
            case "Class.getMethods", "Class.getDeclaredMethods" -> new Lookup(Kind.METHOD, 0, NONE, onlyPublic);
            case "Class.getRecordComponents" -> new Lookup(Kind.METHOD, 0, NONE, true);
            case "Class.getField", "Class.getDeclaredField" -> new Lookup(Kind.FIELD, 0, 1, onlyPublic);
            case "Class.getFields", "Class.getDeclaredFields" -> new Lookup(Kind.FIELD, 0, NONE, onlyPublic);
            case "Class.getConstructor",
                    "Class.getConstructors",
                    "Class.getDeclaredConstructor",
                    "Class.getDeclaredConstructors" -> new Lookup(Kind.CONSTRUCTOR, 0, NONE, onlyPublic);
            case "Class.newInstance" -> new Lookup(Kind.CONSTRUCTOR, 0, NONE, false);
            case "Lookup.findConstructor",
                    "Unsafe.allocateInstance",
                    "ReflectionFactory.newConstructorForSerialization" -> new Lookup(Kind.CONSTRUCTOR, 1, NONE, false);
            case "Lookup.findVirtual", "Lookup.findStatic", "Lookup.findSpecial" ->
                new Lookup(Kind.METHOD, 1, 2, false);
            case "Lookup.bind" -> new Lookup(Kind.METHOD, NONE, 2, false);
            case "Lookup.findGetter",
                    "Lookup.findSetter",
                    "Lookup.findStaticGetter",
                    "Lookup.findStaticSetter",
                    "Lookup.findVarHandle",
                    "Lookup.findStaticVarHandle" -> new Lookup(Kind.FIELD, 1, 2, false);
            case "Unsafe.objectFieldOffset" ->
                descriptor.startsWith("(Ljava/lang/Class;") ? new Lookup(Kind.FIELD, 1, 2, false) : null;
            case "AtomicIntegerFieldUpdater.newUpdater", "AtomicLongFieldUpdater.newUpdater" ->
                new Lookup(Kind.FIELD, 0, 1, false);
            case "AtomicReferenceFieldUpdater.newUpdater" -> new Lookup(Kind.FIELD, 0, 2, false);
            case "ServiceLoader.load", "ServiceLoader.loadInstalled" ->
                new Lookup(Kind.SERVICE, descriptor.startsWith("(Ljava/lang/Class;") ? 0 : 1, NONE, false);
            case "ObjectInputStream.readObject", "ObjectInputStream.readUnshared", "ObjectInput.readObject" ->
                new Lookup(Kind.SERIALIZED, NONE, NONE, false);
            default -> null;
        };
    }
}
