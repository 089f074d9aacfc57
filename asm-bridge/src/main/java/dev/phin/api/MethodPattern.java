package dev.phin.api;

import dev.phin.engine.MethodFilter;
import org.apache.commons.io.FilenameUtils;

/**
 * Names methods, in any of the usual spellings.
 *
 * <ul>
 *   <li>A package, with its subpackages: {@code java.util}
 *   <li>A class: {@code java.util.HashMap}, {@code java/util/HashMap.class}, {@code HashMap}, {@code Map.Entry}
 *   <li>A method: {@code java.util.HashMap.resize}, {@code HashMap#resize}, {@code HashMap::resize}
 *   <li>One overload: {@code java/util/HashMap.resize()[Ljava/util/HashMap$Node;}
 * </ul>
 *
 * <p>Anywhere in these, {@code *} stands for any text, dots included, and {@code ?} for one character.
 */
public final class MethodPattern implements MethodFilter {
    private static final String ANY = "*";

    private final String text;

    /** The whole pattern as a class or a package. It is empty if the pattern can only mean a method. */
    private final String wholeClass;

    /** The two halves of the pattern as a method. The first is empty if the pattern can only mean a class. */
    private final String owner;

    private final String name;
    private final String descriptor;

    public MethodPattern(String text) {
        this.text = text;
        String rest = text.strip();
        int parenthesis = rest.indexOf('(');
        if (parenthesis < 0) {
            descriptor = ANY;
        } else {
            descriptor = glob(rest.substring(parenthesis) + (rest.endsWith(")") ? ANY : ""));
            rest = rest.substring(0, rest.startsWith(":", parenthesis - 1) ? parenthesis - 1 : parenthesis);
        }
        rest = rest.replace("::", "#");
        boolean classFile = parenthesis < 0 && rest.endsWith(".class");
        if (classFile || rest.endsWith("/")) {
            rest = rest.substring(0, rest.length() - (classFile ? ".class".length() : 1));
        }
        int hash = rest.indexOf('#');
        int split = classFile ? -1 : hash >= 0 ? hash : rest.lastIndexOf('.');
        boolean method = hash >= 0 || parenthesis >= 0;
        wholeClass = method ? "" : glob(rest);
        owner = split > 0 ? glob(rest.substring(0, split)) : method ? ANY : "";
        name = glob(rest.substring(split + 1));
    }

    /** In a path, a double star may stand for no folder at all. */
    private static String glob(String text) {
        return text.replace("/**/*", "/*")
                .replace("**/*", ANY)
                .replace('/', '.')
                .replace("**", ANY);
    }

    /** The spelling that matches this one method, and that reports use. */
    public static String spell(String owner, String name, String descriptor) {
        return owner.replace('/', '.') + '.' + name + descriptor;
    }

    @Override
    public boolean accepts(String owner, String name, String descriptor) {
        return matchesWhole(owner)
                || (FilenameUtils.wildcardMatch(name, this.name)
                        && matchesClass(owner, this.owner)
                        && FilenameUtils.wildcardMatch(descriptor.replace('/', '.'), this.descriptor));
    }

    /** Whether any method of the class could match. The class is given by its internal name. */
    public boolean mayMatch(String className) {
        return matchesWhole(className) || matchesClass(className, owner);
    }

    boolean matchesWhole(String className) {
        return matchesClass(className, wholeClass)
                || (!wholeClass.isEmpty() && className.replace('/', '.').startsWith(wholeClass + '.'));
    }

    private static boolean matchesClass(String className, String glob) {
        String qualified = className.replace('/', '.');
        return !glob.isEmpty()
                && (matchesName(qualified, glob)
                        || matchesName(qualified.substring(className.lastIndexOf('/') + 1), glob));
    }

    private static boolean matchesName(String name, String glob) {
        return FilenameUtils.wildcardMatch(name, glob)
                || (name.indexOf('$') >= 0 && FilenameUtils.wildcardMatch(name.replace('$', '.'), glob));
    }

    @Override
    public String toString() {
        return text;
    }
}
