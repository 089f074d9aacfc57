package dev.phin.api;

import dev.phin.archive.ArchiveException;

/** An input is signed, and {@link Options#stripSignatures} does not allow removing the signature. */
public final class SignedInputException extends ArchiveException {
    private static final long serialVersionUID = 1;

    SignedInputException(String file) {
        super(file, "is signed, and no changed class would pass its signature");
    }
}
