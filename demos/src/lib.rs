//! Games and labs that show what Quadrille does.
