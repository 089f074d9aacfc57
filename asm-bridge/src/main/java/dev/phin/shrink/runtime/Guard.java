package dev.phin.shrink.runtime;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stands ahead of each lookup whose name can come from outside, and fails loudly if Phin has removed what it asks for.
 *
 * <p>It is copied into classes of any version, so it has no lambda, no nested class and nothing newer than Java 5.
 */
public final class Guard {
    /** Holds a count and then that many ascending longs: a {@link #key}, plus 1 for a public member. */
    public static final String TABLE = "META-INF/phin/removed";

    private static final long[] REMOVED = readTable();

    private Guard() {}

    /** FNV-1a, with room for one flag. */
    public static long key(String name) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < name.length(); i++) {
            hash = (hash ^ name.charAt(i)) * 0x100000001b3L;
        }
        return hash << 1;
    }

    private static long[] readTable() {
        InputStream stream = Guard.class.getResourceAsStream("/" + TABLE);
        if (stream == null) {
            return new long[0];
        }
        try {
            DataInputStream in = new DataInputStream(new BufferedInputStream(stream));
            long[] keys = new long[in.readInt()];
            for (int i = 0; i < keys.length; i++) {
                keys[i] = in.readLong();
            }
            in.close();
            return keys;
        } catch (IOException e) {
            throw new IllegalStateException(TABLE + " is damaged", e);
        }
    }

    private static boolean isRemoved(String name, boolean onlyPublic) {
        return Arrays.binarySearch(REMOVED, key(name) + 1) >= 0
                || (!onlyPublic && Arrays.binarySearch(REMOVED, key(name)) >= 0);
    }

    public static void type(@Nullable String name) {
        if (name != null) {
            boolean isArray = name.startsWith("[") && name.endsWith(";");
            String element = isArray ? name.substring(name.indexOf('L') + 1, name.length() - 1) : name;
            if (isRemoved(element, false)) {
                throw miss(element, element);
            }
        }
    }

    /**
     * Checks the lookup of a member.
     *
     * @param parameters an array of classes or a method type; for a field, anything else
     * @param how 1 if only public members count, plus 2 if inherited ones do, plus 4 for a field
     */
    public static void member(@Nullable Class<?> type, @Nullable String name, @Nullable Object parameters, int how) {
        if (type == null || name == null) {
            return;
        }
        Class<?> @Nullable [] types = (how & 4) != 0
                ? null
                : parameters == null
                        ? new Class<?>[0]
                        : parameters instanceof Class<?>[] array ? array : ((MethodType) parameters).parameterArray();
        StringBuilder signature = new StringBuilder(name);
        for (int i = 0; types != null && i < types.length; i++) {
            signature.append(' ').append(types[i] == null ? "" : types[i].getName());
        }
        Class<?> loser =
                findLoser(type, signature.append(types == null ? ":" : "").toString(), how);
        if (loser != null && ((how & 2) == 0 || !inherits(type, name, types))) {
            throw miss(loser.getName() + '.' + name, loser.getName());
        }
    }

    private static @Nullable Class<?> findLoser(@Nullable Class<?> type, String signature, int how) {
        if (type == null || isRemoved(type.getName() + '#' + signature, (how & 1) != 0)) {
            return type;
        }
        if ((how & 2) == 0) {
            return null;
        }
        Class<?> loser = findLoser(type.getSuperclass(), signature, how);
        for (Class<?> implemented : type.getInterfaces()) {
            loser = loser == null ? findLoser(implemented, signature, how) : loser;
        }
        return loser;
    }

    /** Will the lookup find the member in another class than the one that lost it? */
    private static boolean inherits(Class<?> type, String name, Class<?> @Nullable [] parameters) {
        try {
            return (parameters == null
                            ? type.getField(name).getName()
                            : type.getMethod(name, parameters).getName())
                    .equals(name);
        } catch (NoSuchMethodException absent) {
            return false;
        } catch (NoSuchFieldException absent) {
            return false;
        }
    }

    /** No {@code LinkageError}, which code that probes for a class would catch. */
    private static Error miss(String name, String keep) {
        String message = "Phin removed " + name + "; shrink again with --keep '" + keep + "'";
        System.err.println(message);
        return new Error(message);
    }
}
