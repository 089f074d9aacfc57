package dev.phin.archive;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Finds files by their hashes. They are hashed with an algorithm only once someone asks for it. */
final class HashIndex<T extends Hashable> {
    private final List<T> files;
    private final Map<String, Map<String, List<T>>> byAlgorithm = new HashMap<>();

    record Match<T>(String algorithm, List<T> files) {}

    HashIndex(List<T> files) {
        this.files = files;
    }

    /** The files that have this hash, which is in lower-case hex. */
    Match<T> find(String hash) throws IOException {
        for (String algorithm : algorithms(hash.length() * 4)) {
            List<T> found = index(algorithm).get(hash);
            if (found != null) {
                return new Match<>(algorithm, found);
            }
        }
        return new Match<>("", List.of());
    }

    static List<String> algorithms(int bits) {
        return switch (bits) {
            case 128 -> List.of("MD5");
            case 160 -> List.of("SHA-1");
            case 224, 256, 384, 512 -> List.of("SHA-" + bits, "SHA3-" + bits);
            default -> List.of();
        };
    }

    private Map<String, List<T>> index(String algorithm) throws IOException {
        Map<String, List<T>> index = byAlgorithm.get(algorithm);
        if (index == null) {
            index = new HashMap<>();
            for (T file : files) {
                index.computeIfAbsent(hash(file, algorithm), _ -> new ArrayList<>())
                        .add(file);
            }
            byAlgorithm.put(algorithm, index);
        }
        return index;
    }

    static String hash(Hashable file, String algorithm) throws IOException {
        try (InputStream in = file.open()) {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IOException("this Java lacks " + algorithm + ", so recorded hashes cannot be kept true", e);
        }
    }
}
