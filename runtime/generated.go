package runtime

// SupportsGeneratedV2 is referred to by generated files that use features which
// the first release of this package lacks. With an older runtime, such a file
// fails to compile on a line that says to upgrade.
const SupportsGeneratedV2 = true
