; Changing the program's files, all of them or none. Only those on a version's own list are touched,
; so whatever else the user keeps in the folder stays.

!define LIST "_internal\installed-files.txt"
!define WORK "$INSTDIR\setup.part"
; Copies of the two versions' lists. While one is there, its move can be undone.
!define LEAVING "${WORK}\leaving.txt"
!define ARRIVING "${WORK}\arriving.txt"

Var List
Var From
Var To
Var Stuck ; The first file that could not be moved, or nothing.

!macro Move UN FILE SOURCE TARGET
  StrCpy $List "${FILE}"
  StrCpy $From "${SOURCE}"
  StrCpy $To "${TARGET}"
  Call ${UN}MoveListed
!macroend

!macro GiveUp MESSAGE
  MessageBox MB_ICONSTOP "${MESSAGE}$\n$\nNothing was changed." /SD IDOK
  SetErrorLevel 2
  Abort "Nothing was changed."
!macroend

!macro CopyList SOURCE TARGET
  CreateDirectory "${WORK}"
  ClearErrors
  CopyFiles /SILENT "${SOURCE}" "${TARGET}"
  ${If} ${Errors}
    !insertmacro GiveUp "$INSTDIR cannot be written. Check that the disk has room."
  ${EndIf}
!macroend

; Sets $1 if that program runs, as Windows then lets nobody open it for writing.
!macro NoteIfRunning FILE
  ${If} ${FileExists} "${FILE}"
    SetFileAttributes "${FILE}" NORMAL
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${If} ${Errors}
      StrCpy $1 running
    ${Else}
      FileClose $0
    ${EndIf}
  ${EndIf}
!macroend

; NSIS wants a copy of each function for the uninstaller, with a name that begins "un.".
!macro SharedFunctions UN
  ; The program is never closed from here: it may hold unsaved work.
  Function ${UN}WaitUntilClosed
    ${Do}
      StrCpy $1 ""
      !insertmacro NoteIfRunning "${PROGRAM}"
      !insertmacro NoteIfRunning "$INSTDIR\${COMMAND}.exe"
      ${If} $1 == ""
        Return
      ${EndIf}
    ${LoopWhile} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${TITLE} is running. \
      Save your work and close it, and then press Retry." /SD IDCANCEL IDRETRY`
    SetErrorLevel 2
    Abort "Nothing was changed, because ${TITLE} is running."
  FunctionEnd

  ; It never overwrites a file, and it removes the folders that it empties.
  Function ${UN}MoveListed
    SetDetailsPrint none
    StrCpy $Stuck ""
    FileOpen $0 $List r
    ${Do}
      FileReadUTF16LE $0 $1
      ${If} $1 == ""
        ${Break}
      ${EndIf}
      StrCpy $1 $1 -2 ; without the end of the line
      ${IfNot} ${FileExists} "$From\$1"
        ${Continue}
      ${EndIf}
      ${GetParent} $1 $2
      CreateDirectory "$To\$2"
      ${For} $3 1 20 ; An antivirus holds a new file for a moment.
        ClearErrors
        Rename "$From\$1" "$To\$1"
        ${IfNot} ${Errors}
        ${OrIf} $Stuck != ""
        ${OrIf} ${FileExists} "$To\$1"
          ${Break}
        ${EndIf}
        Sleep 250
      ${Next}
      ${If} $Stuck == ""
      ${AndIf} ${FileExists} "$From\$1"
        StrCpy $Stuck $1
      ${EndIf}
      ${DoWhile} $2 != ""
        RMDir "$From\$2"
        ${GetParent} $2 $2
      ${Loop}
    ${Loop}
    FileClose $0
    SetDetailsPrint both
  FunctionEnd

  Function ${UN}SetOldFilesAside
    ${If} ${FileExists} "$INSTDIR\${LIST}"
      !insertmacro CopyList "$INSTDIR\${LIST}" "${LEAVING}"
      !insertmacro Move "${UN}" "${LEAVING}" $INSTDIR "${WORK}\old"
      ${If} $Stuck != ""
        !insertmacro GiveUp "$INSTDIR\$Stuck is open in another program. Close that, and try again."
      ${EndIf}
    ${EndIf}
  FunctionEnd

  Function ${UN}Commit
    Delete "${LEAVING}"
    Delete "${ARRIVING}"
    RMDir /r "${WORK}"
  FunctionEnd

  Function ${UN}RollBack
    SetOutPath $TEMP ; The current folder could not be removed.
    ${If} ${FileExists} "${ARRIVING}"
      ; A file that was in the way stays, since the new one of that name has not left its place.
      !insertmacro Move "${UN}" "${ARRIVING}" $INSTDIR "${WORK}\new"
      Delete "${ARRIVING}"
    ${EndIf}
    ${If} ${FileExists} "${LEAVING}"
      !insertmacro Move "${UN}" "${LEAVING}" "${WORK}\old" $INSTDIR
    ${EndIf}
    Call ${UN}Commit
  FunctionEnd
!macroend

!insertmacro SharedFunctions ""
!insertmacro SharedFunctions "un."

Function MoveNewFilesIn
  !insertmacro CopyList "${WORK}\new\${LIST}" "${ARRIVING}"
  !insertmacro Move "" "${ARRIVING}" "${WORK}\new" $INSTDIR
  ${If} $Stuck != ""
    !insertmacro GiveUp "$INSTDIR\$Stuck cannot be written. If that file is there already, \
      move it, or install in another folder."
  ${EndIf}
FunctionEnd
