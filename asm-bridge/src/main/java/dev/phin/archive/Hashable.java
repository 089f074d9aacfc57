package dev.phin.archive;

import java.io.IOException;
import java.io.InputStream;

/** An archive or an entry, as something whose hash a file may record. */
interface Hashable {
    InputStream open() throws IOException;
}
