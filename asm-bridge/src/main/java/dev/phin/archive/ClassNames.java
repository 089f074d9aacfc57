package dev.phin.archive;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** Relates the paths of class files to the names of their classes. */
final class ClassNames {
    static final String SUFFIX = ".class";
    static final String VERSIONS = "META-INF/versions/";
    private static final String[] ROOTS = {"BOOT-INF/classes/", "WEB-INF/classes/"};

    private ClassNames() {}

    /** The class that a loader would look for at the path, or null if none would. */
    static @Nullable String expectedAt(String path) {
        if (!path.endsWith(SUFFIX) || isModuleInfo(path)) {
            return null;
        }
        int start = 0;
        for (String root : ROOTS) {
            if (path.startsWith(root)) {
                start = root.length();
            }
        }
        if (path.startsWith(VERSIONS, start)) {
            start = Math.max(start, path.indexOf('/', start + VERSIONS.length()) + 1);
        }
        return path.substring(start, path.length() - SUFFIX.length());
    }

    static boolean isModuleInfo(String path) {
        return path.equals("module-info.class") || path.endsWith("/module-info.class");
    }

    /** The name that the class gives itself, or null if it cannot be read. */
    static @Nullable String declaredIn(byte[] classFile) {
        try {
            return new ClassReader(classFile).getClassName();
        } catch (RuntimeException damagedOrTooNew) {
            return null;
        }
    }
}
