/** What is done to each class that stays, ahead of the passes: pruning, and the changes that need the whole program. */
@NullMarked
package dev.phin.shrink.edit;

import org.jspecify.annotations.NullMarked;
