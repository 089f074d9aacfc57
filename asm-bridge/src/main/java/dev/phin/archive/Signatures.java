package dev.phin.archive;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Finds and removes the signatures of a jar, which no changed class would pass. */
public final class Signatures {
    private static final String META_INF = "META-INF/";
    private static final String HEADER = "Signature-Version";

    private Signatures() {}

    public static boolean isSigned(Container container) {
        for (Entry entry : container.entries) {
            if (isSignature(entry)) {
                return true;
            }
        }
        return false;
    }

    /** The edit that takes this entry's part of the signatures away, or null if it has none. */
    public static @Nullable Content strip(Entry entry) throws IOException {
        if (metaName(entry).startsWith("SIG-") || isSignature(entry) || isBlock(entry)) {
            return Content.REMOVED;
        }
        return entry.name().equalsIgnoreCase(JarFile.MANIFEST_NAME) ? entry.pack(withoutDigests(entry)) : null;
    }

    /** The name alone does not tell: Spring Boot writes an empty {@code BOOT.SF} when a nested jar is signed. */
    private static boolean isSignature(Entry entry) {
        String name = metaName(entry);
        if (!name.endsWith(".SF") || !entry.isFile()) {
            return false;
        }
        for (Entry other : entry.container.entries) {
            if (name.equals(signatureOf(other))) {
                return true;
            }
        }
        try (InputStream in = entry.open()) {
            return new String(in.readNBytes(HEADER.length()), StandardCharsets.ISO_8859_1).equalsIgnoreCase(HEADER);
        } catch (IOException cannotTell) {
            return true;
        }
    }

    private static boolean isBlock(Entry entry) {
        String signature = signatureOf(entry);
        return signature != null
                && entry.container.entries.stream()
                        .anyMatch(other -> metaName(other).equals(signature));
    }

    /** The name of the signature file that a block of this name would sign, or null if no block has such a name. */
    private static @Nullable String signatureOf(Entry entry) {
        String name = metaName(entry);
        return name.endsWith(".RSA") || name.endsWith(".DSA") || name.endsWith(".EC")
                ? name.substring(0, name.lastIndexOf('.')) + ".SF"
                : null;
    }

    /** The upper-case name of a file that lies directly in META-INF, or else the empty string. */
    private static String metaName(Entry entry) {
        String name = entry.name();
        return name.regionMatches(true, 0, META_INF, 0, META_INF.length()) && name.indexOf('/', META_INF.length()) < 0
                ? name.substring(META_INF.length()).toUpperCase(Locale.ROOT)
                : "";
    }

    private static byte[] withoutDigests(Entry entry) throws IOException {
        Manifest manifest;
        try {
            manifest = new Manifest(new ByteArrayInputStream(entry.read()));
        } catch (IOException e) {
            throw ArchiveException.cannot("read", entry.location(), e);
        }
        for (Iterator<Attributes> sections = manifest.getEntries().values().iterator(); sections.hasNext(); ) {
            Attributes section = sections.next();
            section.keySet()
                    .removeIf(key -> key.toString().toUpperCase(Locale.ROOT).endsWith("-DIGEST"));
            if (section.isEmpty()) {
                sections.remove();
            }
        }
        // Without a version, Manifest would write no main attribute at all.
        manifest.getMainAttributes().putIfAbsent(Attributes.Name.MANIFEST_VERSION, "1.0");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        manifest.write(bytes);
        return bytes.toByteArray();
    }
}
