package dev.phin.it.generated;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One version of a generated class, loaded and verified by the JVM. */
final class Execution {
    /** Each method runs once for each of these: every so many calls to the probe throw, or none. */
    private static final int[] FAILING_CALLS = {0, 0, 2, 3};

    private final Class<?> type;
    private final boolean withLines;
    private final boolean withMessages;
    private final Map<String, Executable> members = new HashMap<>();
    private final Trace initialization = new Trace();

    static {
        try {
            World.Broken.touch();
        } catch (ExceptionInInitializerError expected) {
            // From now on it fails in the same way each time.
        }
    }

    Execution(byte[] bytes, boolean withLines) throws ReflectiveOperationException {
        this.withLines = withLines;
        // Only that version gets dynamic constants. HotSpot may crash when it words a message for code that has one.
        withMessages = new ClassReader(bytes).readShort(6) != Opcodes.V11;
        ClassLoader loader = new ClassLoader(Execution.class.getClassLoader()) {
            {
                defineClass(null, bytes, 0, bytes.length);
            }
        };
        World.reset(null);
        Probe.start(initialization, withLines, withMessages, 0);
        type = Class.forName(Names.SAMPLE.replace('/', '.'), true, loader);
        for (Method method : type.getDeclaredMethods()) {
            members.put(method.getName(), method);
        }
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            members.put(Type.getConstructorDescriptor(constructor), constructor);
        }
    }

    Trace initialization() {
        return initialization;
    }

    /** What a method does with several sets of arguments. */
    Trace run(Sample.Entry entry) throws ReflectiveOperationException {
        Executable member = members.get(entry.name().equals("<init>") ? entry.descriptor() : entry.name());
        member.setAccessible(true);
        Dice dice = new Dice(entry.seed());
        Trace trace = new Trace();
        for (int failingCall : FAILING_CALLS) {
            World.reset((World.Host) ((Constructor<?>) members.get("()V")).newInstance());
            Type[] parameters = Type.getArgumentTypes(entry.descriptor());
            Object[] arguments = new Object[parameters.length];
            Arrays.setAll(arguments, i -> argument(parameters[i], dice, entry.center()));
            Probe.start(trace, withLines, withMessages, failingCall);
            try {
                Probe.see(
                        member instanceof Method method
                                ? method.invoke(World.self, arguments)
                                : ((Constructor<?>) member).newInstance(arguments));
                Probe.note("returned", 0);
            } catch (InvocationTargetException e) {
                Probe.see(e.getCause());
                Probe.note("threw", 0);
            }
        }
        return trace;
    }

    private static Object argument(Type type, Dice dice, int center) {
        Kind kind = Kind.of(type);
        if (!kind.isNumber() && dice.oneIn(10)) {
            return null;
        }
        return switch (kind) {
            case INT -> narrow(type, Constants.anInt(dice, center));
            case LONG, FLOAT, DOUBLE -> Constants.number(kind, dice, center);
            case OBJECT, RAW ->
                argument(dice.pick(List.of(Kind.CELL, Kind.STRING, Kind.INTS, Kind.SELF)).type, dice, center);
            case STRING -> dice.pick(Constants.STRINGS);
            case CELL -> dice.oneIn(2) ? World.left : World.right;
            case SELF -> World.self;
            case INTS -> World.ints;
            case BYTES -> World.bytes;
            case CHARS -> World.chars;
            case SHORTS -> World.shorts;
            case BOOLEANS -> World.booleans;
            case LONGS -> World.longs;
            case FLOATS -> World.floats;
            case DOUBLES -> World.doubles;
            case OBJECTS -> World.objects;
        };
    }

    private static Object narrow(Type type, int value) {
        return switch (type.getSort()) {
            case Type.BOOLEAN -> (value & 1) != 0;
            case Type.BYTE -> (byte) value;
            case Type.CHAR -> (char) value;
            case Type.SHORT -> (short) value;
            default -> value;
        };
    }
}
