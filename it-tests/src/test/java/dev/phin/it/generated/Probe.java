package dev.phin.it.generated;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Generated code calls this, and so leaves a trace of its values and effects, in order. One thread uses it. */
public final class Probe {
    private static final int LONGEST_TRACE = 100_000;

    private static Trace trace = new Trace();
    private static boolean withLines;
    private static boolean withMessages;
    private static int calls;
    private static int failEvery;
    private static int fuel;

    private Probe() {}

    /** Starts a run. Every so many calls will throw, or none for 0. */
    static void start(Trace into, boolean lines, boolean messages, int failingCall) {
        withMessages = messages;
        trace = into;
        withLines = lines;
        calls = 0;
        failEvery = failingCall;
        fuel = 6;
    }

    static void note(String what, long value) {
        if (trace.events.size() < LONGEST_TRACE) {
            trace.events.add(new Trace.Event(what, value, World.state()));
        }
    }

    public static void see(int value) {
        note("int", value);
    }

    public static void see(long value) {
        note("long", value);
    }

    // Which NaN an operation gives is up to the processor and the order of its operands.
    public static void see(float value) {
        note("float", Float.floatToIntBits(value));
    }

    public static void see(double value) {
        note("double", Double.doubleToLongBits(value));
    }

    public static void see(Object value) {
        if (value instanceof Throwable thrown) {
            note(describe(thrown), 0);
            if (withMessages && thrown instanceof NullPointerException) {
                trace.messages.add(String.valueOf(thrown.getMessage()));
            }
        } else {
            note("object", World.describe(value));
        }
    }

    public static int call(int value) {
        see(value);
        act();
        return value + (calls & 1);
    }

    public static long call(long value) {
        see(value);
        act();
        return value + (calls & 1);
    }

    public static float call(float value) {
        see(value);
        act();
        return -value;
    }

    public static double call(double value) {
        see(value);
        act();
        return -value;
    }

    public static Object call(Object value) {
        see(value);
        act();
        return value;
    }

    public static boolean test(int value) {
        return (call(value) & 1) == 0;
    }

    public static int mix(int a, long b, Object c) {
        see(b);
        see(c);
        return call(a);
    }

    /** Every field named {@code v} is volatile, so that a read of it is an event. */
    public static void read(String field) {
        if (field.equals("v")) {
            note("read v", 0);
        }
        trace.reads.merge(field, 1, Integer::sum);
    }

    public static void wrote(String field) {
        note("wrote " + field, 0);
    }

    public static void variable(String name, int value) {
        variable(name, (long) value);
    }

    public static void variable(String name, float value) {
        variable(name, Float.floatToIntBits(value));
    }

    public static void variable(String name, double value) {
        variable(name, Double.doubleToLongBits(value));
    }

    public static void variable(String name, Object value) {
        variable(name, World.shallow(value));
    }

    public static void variable(String name, long value) {
        trace.variables.put(name + " at event " + trace.events.size(), value);
    }

    /** Allows a few backward jumps. */
    public static boolean more() {
        return fuel-- > 0;
    }

    public static RuntimeException failure(int which) {
        return (which & 1) == 0 ? new IllegalStateException() : new ArithmeticException();
    }

    /** Links an {@code invokedynamic}, visibly. */
    public static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type) {
        note("linked " + name, 0);
        return new ConstantCallSite(MethodHandles.identity(int.class));
    }

    /** Resolves a dynamic constant, visibly. */
    public static int constant(MethodHandles.Lookup lookup, String name, Class<?> type) {
        note("resolved " + name, 0);
        return name.hashCode();
    }

    private static void act() {
        World.stir();
        calls++;
        if (failEvery > 0 && calls % failEvery == 0) {
            throw failure(calls / failEvery);
        }
    }

    /** An exception's class and, where they are promised, its frames. A helper stands for the method that called it. */
    private static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder(thrown.getClass().getName());
        if (thrown instanceof IndexOutOfBoundsException || thrown instanceof NegativeArraySizeException) {
            text.append(": ").append(thrown.getMessage());
        }
        // The JVM makes the error of a failed resolution anew or not, as it sees fit.
        if (withLines && !(thrown instanceof LinkageError)) {
            boolean inHelper = false;
            for (StackTraceElement frame : thrown.getStackTrace()) {
                if (frame.getClassName().startsWith("sample.")) {
                    if (!inHelper) {
                        text.append(" line ").append(frame.getLineNumber());
                    }
                    inHelper = frame.getMethodName().contains("$phin$");
                    if (!inHelper) {
                        text.append(" of ").append(frame.getMethodName());
                    }
                }
            }
        }
        return text.toString();
    }
}
