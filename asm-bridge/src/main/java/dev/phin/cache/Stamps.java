package dev.phin.cache;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Tells whether files have changed without reading them. */
public final class Stamps {
    private Stamps() {}

    /** The names, sizes and times of these files and of all below them. */
    public static String of(List<Path> roots) throws IOException {
        StringBuilder stamps = new StringBuilder();
        for (Path root : roots) {
            for (Path name : Files.exists(root) ? files(root) : List.<Path>of()) {
                Path file = root.resolve(name);
                stamps.append(file + " " + Files.size(file) + " "
                        + Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS) + "\n");
            }
        }
        return stamps.toString();
    }

    /** The files of a JDK that tell what its classes are. Each JDK has some of them. */
    public static List<Path> jdkFiles(Path home) {
        return Stream.of("release", "lib/modules", "lib/ct.sym", "lib/rt.jar", "jre/lib/rt.jar")
                .map(home::resolve)
                .toList();
    }

    /** The files at or below the root, relative to it and in order. */
    public static List<Path> files(Path root) throws IOException {
        Path real = root.toRealPath();
        try (Stream<Path> all = Files.walk(real)) {
            return all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                    .map(real::relativize)
                    .sorted()
                    .toList();
        }
    }

    /** SHA3-256, in hex. */
    public static String digest(String text) {
        return digest(text.getBytes(StandardCharsets.UTF_8));
    }

    public static String digest(byte[] bytes) {
        return HexFormat.of().formatHex(newDigest().digest(bytes));
    }

    /** Without C2's intrinsics, SHA-3 is faster than SHA-2. */
    static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA3-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has it", e);
        }
    }
}
