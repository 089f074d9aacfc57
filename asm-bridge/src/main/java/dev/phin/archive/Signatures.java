package dev.phin.archive;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Finds and removes the signatures of a jar, which no changed class would pass. */
public final class Signatures {
    private static final String META_INF = "META-INF/";

    private Signatures() {}

    public static boolean isSigned(Container container) {
        for (Entry entry : container.entries) {
            if (metaName(entry).endsWith(".SF")) {
                return true;
            }
        }
        return false;
    }

    /** The edit that takes this entry's part of the signatures away, or null if it has none. */
    public static @Nullable Content strip(Entry entry) throws IOException {
        String name = metaName(entry);
        if (name.startsWith("SIG-")
                || name.endsWith(".SF")
                || name.endsWith(".RSA")
                || name.endsWith(".DSA")
                || name.endsWith(".EC")) {
            return Content.REMOVED;
        }
        return entry.name().equalsIgnoreCase(JarFile.MANIFEST_NAME) ? entry.pack(withoutDigests(entry)) : null;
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
