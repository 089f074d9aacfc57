package hazards;

import static hazards.Main.attempt;
import static hazards.Main.say;
import static hazards.Main.step;

import java.util.List;

/** What javac has learnt since Java 17. */
final class Modern {
    sealed interface Shape permits Size, Circle, Pair {}

    enum Size implements Shape { SMALL, LARGE }

    record Circle(int radius) implements Shape {}

    record Pair(Shape left, Shape right) implements Shape {
        @Override
        public Shape right() {
            if (right == null) throw new IllegalStateException();
            return right;
        }
    }

    static class Base {
        Base(int weight) { say("base " + weight + " sees " + describe()); }

        String describe() { return ""; }
    }

    static final class Early extends Base {
        private final String name;

        Early(String text, int rounds) {
            int weight = 0;
            for (int i = 0; i < rounds; i++) weight += step(i) > 0 ? i : -i;
            try {
                weight += Integer.parseInt(text);
            } catch (NumberFormatException _) {
                if (rounds == 0) throw new IllegalArgumentException(text);
            }
            name = text + weight;
            super(weight);
        }

        @Override
        String describe() { return name; }
    }

    // A guard that fails restarts the switch, which makes a loop around its call site.
    static String name(Shape shape) {
        return switch (shape) {
            case null -> "nothing";
            case Size.SMALL -> "small";
            case Size size -> "size " + size;
            case Circle(int radius) when radius > 9 -> "wide " + radius;
            case Circle _ -> "circle";
            case Pair(Circle(int a), Circle(int b)) when a == b -> "twins " + a;
            case Pair(Size _, var right) -> "sized " + name(right);
            case Pair(var left, var right) -> name(left) + " and " + name(right);
        };
    }

    static int weigh(Size size, boolean heavy) {
        return switch (size) {
            case SMALL -> 1;
            case Size _ when heavy -> 100;
            case Size other -> other.ordinal() + 1;
        };
    }

    static void run() {
        Circle one = new Circle(1);
        for (Shape shape : List.of(Size.SMALL, Size.LARGE, one, new Circle(12), new Pair(one, one),
                new Pair(Size.LARGE, one), new Pair(new Circle(10), new Pair(one, Size.SMALL)))) {
            say(name(shape));
        }
        say(name(null));
        attempt("a failing accessor", () -> name(new Pair(one, null)));
        say(weigh(Size.SMALL, true) + " " + weigh(Size.LARGE, true) + " " + weigh(Size.LARGE, false));
        say(new Early("7", 3).describe() + new Early("x", 2).describe());
        attempt("a prologue", () -> new Early("x", 0));
    }
}
