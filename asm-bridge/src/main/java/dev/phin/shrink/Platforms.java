package dev.phin.shrink;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognizes the native libraries of other platforms by the words in their paths. */
public final class Platforms {
    private static final Pattern LIBRARY = Pattern.compile("(?i).*\\.(so(\\.\\d+)*|dll|dylib|jnilib)");

    /** The first word of each group is its name. Longer words come ahead of those that they contain. */
    private static final List<String> SYSTEMS = List.of(
            "android",
            "linux",
            "macos mac osx darwin macosx",
            "windows win win32 win64",
            "freebsd",
            "openbsd",
            "netbsd",
            "dragonflybsd",
            "solaris sunos",
            "aix");

    private static final List<String> PROCESSORS = List.of(
            "x64 amd64",
            "aarch64 arm64",
            "ppc64le ppc64el",
            "ppc64",
            "ppc",
            "s390x",
            "riscv64",
            "loongarch64",
            "mips64el",
            "sparcv9",
            "sparc",
            "x86 i386 i686",
            "arm armv6 armv7 armel armhf arm32");

    private record Platform(
            @Nullable String system, @Nullable String processor) {
        static Platform in(String text) {
            List<String> words = List.of(text.toLowerCase(Locale.ROOT)
                    .replaceAll("x86[-_]64", "x64")
                    .replaceAll("aarch_64", "aarch64")
                    .split("[^a-z0-9]+", -1));
            return new Platform(find(SYSTEMS, words), find(PROCESSORS, words));
        }

        private static @Nullable String find(List<String> groups, List<String> words) {
            return groups.stream()
                    .filter(group -> Stream.of(group.split(" ", -1)).anyMatch(words::contains))
                    .findFirst()
                    .orElse(null);
        }
    }

    private final List<Platform> wanted = new ArrayList<>();

    /** Throws {@link IllegalArgumentException} unless each name has a system and a processor. */
    public Platforms(List<String> names) {
        for (String name : names) {
            Platform platform = Platform.in(name);
            if (platform.system == null || platform.processor == null) {
                throw new IllegalArgumentException("there is no platform named " + name
                        + "; give one such as linux-x86_64, macos-aarch64 or windows-x86_64");
            }
            wanted.add(platform);
        }
    }

    /** A library whose path does not tell stays. */
    boolean excludes(String path) {
        if (wanted.isEmpty() || !LIBRARY.matcher(path).matches()) {
            return false;
        }
        Platform own = Platform.in(path + (path.endsWith(".dll") ? "/windows" : path.endsWith("lib") ? "/macos" : ""));
        return wanted.stream()
                .noneMatch(it -> (own.system == null || own.system.equals(it.system))
                        && (own.processor == null || own.processor.equals(it.processor)));
    }
}
