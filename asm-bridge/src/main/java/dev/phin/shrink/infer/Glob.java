package dev.phin.shrink.infer;

/** A name of which parts may be unknown. A {@code Class} object goes by its class's name, with dots. */
final class Glob {
    private static final String GAP = "\0";

    static final Glob ANY = new Glob(GAP);
    static final Glob EMPTY = new Glob("");

    private final String text;

    /** What comes before the first unknown part. */
    private final String prefix;

    Glob(String text) {
        this.text = text;
        prefix = text.contains(GAP) ? text.substring(0, text.indexOf(GAP)) : text;
    }

    String text() {
        return text;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Glob it && text.equals(it.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    static Glob ofClass(String internalName) {
        return new Glob(internalName.replace('/', '.'));
    }

    /** A format or a recipe, whose placeholders could become anything. */
    static Glob ofFormat(String format) {
        return new Glob(format.replaceAll("%[-#+ 0,(<\\d$.]*[a-zA-Z]|\\{\\d+[^}]*}", GAP));
    }

    boolean isExact() {
        return prefix.length() == text.length();
    }

    /** Has it too few letters to say anything? */
    boolean isVague() {
        return !isExact() && text.chars().filter(Character::isLetter).count() < 2;
    }

    String prefix() {
        return prefix;
    }

    /** What comes after the last unknown part. */
    String suffix() {
        return text.substring(text.lastIndexOf(GAP) + 1);
    }

    Glob plus(Glob other) {
        return new Glob(
                text.endsWith(GAP) && other.text.startsWith(GAP) ? text + other.text.substring(1) : text + other.text);
    }

    boolean matches(String name) {
        if (isExact() || !name.startsWith(prefix())) {
            return name.equals(text);
        }
        int at = 0;
        int from = 0;
        for (int gap = text.indexOf(GAP); gap >= 0 && at >= 0; gap = text.indexOf(GAP, from)) {
            at = name.indexOf(text.substring(from, gap), at);
            at += at < 0 ? 0 : gap - from;
            from = gap + 1;
        }
        return at >= 0 && name.length() - at >= text.length() - from && name.endsWith(text.substring(from));
    }
}
