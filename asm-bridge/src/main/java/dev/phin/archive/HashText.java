package dev.phin.archive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * A resource that may record the hashes of other files. No format is parsed: a hash is known by its value.
 *
 * @param text a char for each byte
 * @param isVerbatim whether the text lies in the entry just so, and can be patched there
 */
record HashText(Entry entry, String text, boolean isVerbatim, List<Hash> hashes) {
    private static final Pattern TELLING = Pattern.compile(
            "sbom|\\bbom\\b|cdx|cyclonedx|spdx|sha-?\\d|\\.sha$|md5|sums?\\b|hash|digest|integrity|blake\\d");
    private static final Pattern ARCHIVE = Pattern.compile("\\.[jwe]ar\\b");
    private static final Set<String> DATA = Set.of(
            "",
            "cfg",
            "conf",
            "csv",
            "idx",
            "index",
            "ini",
            "json",
            "jsonld",
            "list",
            "lock",
            "lst",
            "md",
            "module",
            "properties",
            "rdf",
            "toml",
            "tsv",
            "txt",
            "xml",
            "yaml",
            "yml");
    private static final long MAX_DATA_BYTES = 8 << 20;

    /** What looks like a hash at a place in the text, in lower-case hex however it is spelled there. */
    record Hash(int start, String hex) {}

    /**
     * The entry's text if it has hashes, or else null. To read every resource would slow every run, so the name must
     * tell of hashes or, in a container that holds archives, of data.
     */
    static @Nullable HashText of(Entry entry, boolean besideArchives) {
        String path = entry.name().toLowerCase(Locale.ROOT);
        String name = path.substring(path.lastIndexOf('/') + 1);
        String extension = name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
        boolean isManifest = extension.equals("mf");
        boolean isTelling = path.contains("sbom/") || TELLING.matcher(name).find();
        boolean isData = besideArchives && DATA.contains(extension) && entry.size() <= MAX_DATA_BYTES;
        if (!isManifest && !isTelling && !isData) {
            return null;
        }
        String raw;
        try (InputStream in = extension.equals("gz") ? new GZIPInputStream(entry.open()) : entry.open()) {
            raw = new String(in.readNBytes((int) Limits.MAX_CLASS_BYTES), StandardCharsets.ISO_8859_1);
        } catch (IOException damaged) {
            return null; // It is copied as it is, and nobody else can read it either.
        }
        // A manifest folds its long lines, and UTF-16 puts zeros between the digits.
        String text = isManifest ? raw.replace("\r\n ", "").replace("\n ", "") : raw.replace("\0", "");
        List<Hash> hashes = scan(text);
        if (hashes.isEmpty() || !(isTelling || tellsOfHashes(text))) {
            return null;
        }
        return new HashText(entry, text, text.length() == entry.size() && !extension.equals("gz"), hashes);
    }

    /** Spares the hashing of every archive for the sake of a commit's id. */
    private static boolean tellsOfHashes(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return TELLING.matcher(lower).find() || ARCHIVE.matcher(lower).find();
    }

    /** The runs of hex or of Base64 that are as long as a hash. */
    static List<Hash> scan(String text) {
        List<Hash> hashes = new ArrayList<>();
        int hex = 0;
        int base64 = 0;
        for (int i = 0; i <= text.length(); i++) {
            char c = i < text.length() ? text.charAt(i) : ' ';
            if (HexFormat.isHexDigit(c)) {
                continue;
            }
            if (isHashSize((i - hex) * 4)) {
                hashes.add(new Hash(hex, text.substring(hex, i).toLowerCase(Locale.ROOT)));
            }
            if (!((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '+' || c == '/')) {
                int length = i - base64;
                boolean isWhole = length % 4 == 0 ? hex != base64 : c == '=' && length % 4 > 1;
                if (isWhole && isHashSize(length * 3 / 4 * 8)) {
                    byte[] decoded = Base64.getDecoder().decode(text.substring(base64, i));
                    hashes.add(new Hash(base64, HexFormat.of().formatHex(decoded)));
                }
                base64 = i + 1;
            }
            hex = i + 1;
        }
        return hashes;
    }

    private static boolean isHashSize(int bits) {
        return bits >= 128 && !HashIndex.algorithms(bits).isEmpty();
    }

    boolean isInHex(Hash hash) {
        return text.regionMatches(true, hash.start, hash.hex, 0, hash.hex.length());
    }

    boolean namesClasses() {
        return Pattern.compile("\\.class\\b").matcher(entry.name() + ' ' + text).find();
    }

    /** Whether it is a bill of materials in CycloneDX or SPDX. */
    boolean isBill() {
        return Strings.CS.containsAny(
                text, "bomFormat", "cyclonedx.org/schema/bom", "spdxVersion", "SPDXVersion", "spdx.org/rdf");
    }

    /** Whether it has a signature or a hash of its hashes, which a new hash would make false. */
    boolean isSealed() {
        return Strings.CS.containsAny(
                text, "\"signature\"", "SignatureValue", "BEGIN PGP", "VerificationCode", "verificationCode");
    }

    /** Whether some hashes cannot be matched with files, because Java cannot compute them or they were not read. */
    boolean hasForeignHashes() {
        return entry.size() > Limits.MAX_CLASS_BYTES
                || Pattern.compile("(?i)blake\\d|\\bb[23]sums")
                        .matcher(entry.name())
                        .find()
                || Strings.CS.containsAny(text, "BLAKE2", "BLAKE3", "Streebog-")
                || (isBill() && Strings.CS.containsAny(text, "ADLER32", "MD2", "MD4", "MD6"));
    }
}
