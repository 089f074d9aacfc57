/** Gives each class one long run, which only on-stack replacement can speed up, and then many short ones. */
public final class Heat {
    public static void main(String[] classes) throws ReflectiveOperationException {
        for (String name : classes) {
            java.lang.reflect.Method run = Class.forName(name).getMethod("run", int.class);
            run.invoke(null, 100_000);
            for (int i = 0; i < 5000; i++) {
                run.invoke(null, 3);
            }
        }
    }
}
