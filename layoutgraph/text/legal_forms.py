"""The words that end the names of firms, folded."""

_FORMS = (
    "ltd limited inc incorporated llc llp plc corp corporation co pty pvt private bhd sdn gmbh mbh ag kg ug ohg gbr ek "
    "sa sas sarl eurl sl slu srl spa lda ltda bv nv ab as aps oy oyj spzoo zoo sro doo dd sti"
)
LEGAL_FORMS = frozenset(_FORMS.split())
