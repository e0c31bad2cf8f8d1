//! Playing and checking games that are made with Callsheet.
