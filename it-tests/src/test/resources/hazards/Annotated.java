package hazards;

import static hazards.Main.*;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;

/** Type annotations in code, generic locals, and methods that others may replace. */
final class Annotated {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE})
    @interface Mark {}

    @Target(ElementType.METHOD)
    @interface Hook {}

    static void run() {
        say(marked("text", 3));
        say(new Annotated().calls());
    }

    static int marked(Object value, int rounds) {
        int dead = rounds * 2;
        @Mark List<String> list = new @Mark ArrayList<>();
        for (int i = 0; i < rounds; i++) {
            try {
                list.add(value instanceof @Mark String ? (@Mark String) value : "");
                step(i / (i - 1));
            } catch (@Mark ArithmeticException e) {
                list.add("caught");
            }
        }
        return list.size() + list.hashCode();
    }

    int calls() {
        return hooked() + open() + locked() + plain();
    }

    @Hook private int hooked() { return 1; }

    final int open() { return 2; }

    private synchronized int locked() { return 3; }

    private int plain() { return 4; }
}
