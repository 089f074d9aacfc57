package dev.phin.archive;

import dev.phin.archive.HashIndex.Match;
import dev.phin.archive.HashText.Hash;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * Keeps true what the inputs record about their own archives and classes. A file whose hash is recorded is pinned: it
 * must not change. The exception is an archive in a {@link Bill} that can be brought up to date.
 */
public final class RecordedHashes {
    /** Added to a file's name, these make the name of a signature or checksum that cannot be matched by value. */
    private static final List<String> SEALS = List.of(
            ".asc", ".sig", ".sign", ".p7s", ".minisig", ".sigstore", ".sigstore.json", ".crc", ".crc32", ".b2", ".b3");

    private final Map<Object, String> pins = new HashMap<>();
    private final Map<Entry, Bill> bills = new HashMap<>();
    private final Map<Container, HashIndex<Entry>> classes = new HashMap<>();
    private final List<HashText> texts = new ArrayList<>();
    private final HashIndex<Zip> archives;

    public RecordedHashes(List<Container> roots) throws IOException {
        List<Zip> zips = new ArrayList<>();
        for (Container root : roots) {
            for (Container container : root.tree()) {
                // An input cannot hold its own hash.
                if (container instanceof Zip zip && (!zip.equals(root) || roots.size() > 1)) {
                    zips.add(zip);
                }
                read(container);
            }
        }
        archives = new HashIndex<>(zips);
        if (!texts.isEmpty()) {
            pinRecordedBills();
            for (HashText text : texts) {
                matchClasses(text);
                matchArchives(text);
            }
        }
    }

    /** Why the archive must not change, or null if it may. */
    public @Nullable String pin(Container archive) {
        return pins.get(archive);
    }

    /** Why the class must not change, or null if it may. */
    public @Nullable String pin(Entry classFile) {
        return pins.get(classFile);
    }

    /** The bill that the entry holds, if it is one to bring up to date. */
    public @Nullable Bill bill(Entry entry) {
        return bills.get(entry);
    }

    /** Tells the bills that the file holds the new form of the archive. */
    public void changed(Container archive, Path rewritten) throws IOException {
        for (Bill bill : bills.values()) {
            bill.update(archive, rewritten);
        }
    }

    private void read(Container container) throws IOException {
        boolean holdsArchives = container.tree().size() > 1;
        // A signed jar is either copied or loses the digests in its manifest.
        boolean isSigned = Signatures.isSigned(container);
        Map<String, Entry> seals = new HashMap<>();
        for (Entry entry : container.entries) {
            if (entry.nested instanceof Zip zip) {
                matchComment(entry, zip);
            } else if (entry.className == null
                    && entry.isFile()
                    && !(isSigned && entry.name().equalsIgnoreCase(JarFile.MANIFEST_NAME))) {
                HashText text = HashText.of(entry, holdsArchives);
                if (text != null) {
                    texts.add(text);
                }
                String name = entry.name();
                String lower = name.toLowerCase(Locale.ROOT);
                for (String seal : SEALS) {
                    if (lower.endsWith(seal)) {
                        seals.put(name.substring(0, name.length() - seal.length()), entry);
                    }
                }
            }
        }
        for (Entry entry : seals.isEmpty() ? List.<Entry>of() : container.entries) {
            Entry seal = seals.get(entry.name());
            if (seal != null) {
                pins.put(entry.nested == null ? entry : entry.nested, seal.name() + " vouches for its bytes");
            }
        }
    }

    /** Spring Boot notes there the hash of a jar that it has to unpack. */
    private void matchComment(Entry entry, Zip archive) throws IOException {
        if (entry instanceof ZipMember member) {
            for (Hash hash : HashText.scan(member.header.comment())) {
                if (!new HashIndex<>(List.of(archive)).find(hash.hex()).files().isEmpty()) {
                    pins.put(archive, "its entry's comment records its hash");
                }
            }
        }
    }

    private void pinRecordedBills() throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (HashText text : texts) {
            if (text.isBill()) {
                entries.add(text.entry());
            }
        }
        pinMatches(new HashIndex<>(entries), texts);
    }

    private void matchClasses(HashText text) throws IOException {
        if (text.namesClasses()) {
            pinMatches(classes.computeIfAbsent(text.entry().container, RecordedHashes::indexClasses), List.of(text));
        }
    }

    private static HashIndex<Entry> indexClasses(Container outer) {
        return new HashIndex<>(outer.tree().stream()
                .flatMap(container -> container.entries.stream())
                .filter(entry -> entry.className != null)
                .toList());
    }

    private void pinMatches(HashIndex<Entry> index, List<HashText> records) throws IOException {
        for (HashText text : records) {
            for (Hash hash : text.hashes()) {
                pinAll(index.find(hash.hex()).files(), text);
            }
        }
    }

    private void matchArchives(HashText text) throws IOException {
        Set<Container> inside = new HashSet<>(text.entry().container.tree());
        inside.remove(text.entry().container);
        boolean isForeign = text.hasForeignHashes();
        if (isForeign) {
            pinAll(List.copyOf(inside), text);
        }
        boolean canFollow =
                text.isBill() && text.isVerbatim() && !isForeign && !text.isSealed() && !pins.containsKey(text.entry());
        for (Hash hash : text.hashes()) {
            Match<Zip> match = archives.find(hash.hex());
            // Two applications may each have a copy of a library, and a bill for their own.
            List<Zip> own = match.files().stream().filter(inside::contains).toList();
            // Two copies under one hash might not come out the same.
            if (canFollow && own.size() == 1 && text.isInHex(hash)) {
                bills.computeIfAbsent(text.entry(), _ -> new Bill(text)).add(own.getFirst(), hash, match.algorithm());
            } else {
                pinAll(own.isEmpty() ? match.files() : own, text);
            }
        }
    }

    private void pinAll(List<?> files, HashText text) {
        for (Object file : files) {
            pins.putIfAbsent(file, "its hash is recorded in " + text.entry().location());
        }
    }
}
