package hazards;

import java.lang.reflect.Method;

/** Runs the named programs, each under a heading. They print what they observe. */
public final class Main {
    static int work;

    public static void main(String[] names) throws Exception {
        for (String name : names) {
            System.out.println("== " + name);
            try {
                Method run = Class.forName("hazards." + name).getDeclaredMethod("run");
                run.invoke(null);
            } catch (Exception | LinkageError e) {
                say("FAILED");
                e.printStackTrace(System.out);
            }
        }
    }

    static void say(Object what) {
        System.out.println(what);
    }

    /** A call to pad methods with, so that they are split. */
    static int step(int amount) {
        return work += amount;
    }

    /** Says what a piece of code throws. */
    static void attempt(String name, Runnable code) {
        try {
            code.run();
            say(name + " ends");
        } catch (RuntimeException | LinkageError e) {
            say(name + " throws " + e.getClass().getSimpleName());
        }
    }
}
